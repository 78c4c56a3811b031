var a: u8 = 1;

comptime {
    @export(&a, .{ .name = "x3" });
    @export(&a, .{ .name = "x3" });
}

// error
//
// :5:5: error: exported symbol collision: x3
// :4:5: note: other symbol here
