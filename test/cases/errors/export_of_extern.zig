extern var a: u8;

comptime {
    @export(&a, .{ .name = "x7" });
}

// error
//
// :4:5: error: export target cannot be extern
