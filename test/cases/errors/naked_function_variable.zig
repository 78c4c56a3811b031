export fn entry() callconv(.naked) void {
    var x: u8 = 1;
    _ = &x;
}

// error
//
// :2:5: error: local variable in naked function
