export fn entry() callconv(.naked) void {
    @panic("a");
}

// error
//
// :2:5: error: runtime @panic not allowed in naked function
