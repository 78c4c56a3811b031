fn f() u8 {
    comptime return 1;
}

export fn entry() void {
    _ = f();
}

// error
//
// :2:14: error: function called at runtime cannot return value at comptime
