export fn entry() void {
    suspend {}
}

// error
//
// :2:5: error: 'suspend' belongs to async functions, which Zig 0.17 does not have
