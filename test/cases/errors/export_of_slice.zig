var a: u8 = 1;

comptime {
    @export(@as([]u8, (&a)[0..1]), .{ .name = "x6" });
}

// error
//
// :4:13: error: export target cannot be slice
