export fn entry() void {
    u8();
}

// error
//
// :2:5: error: type 'type' not a function
