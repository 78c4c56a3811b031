comptime {
    var a: u8 = 1;
    @export(&a, .{ .name = "x11" });
}

// error
//
// :3:5: error: export target must be a global variable or a comptime-known constant
