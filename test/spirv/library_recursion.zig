//! Parts of `std` that recurse, or seem to through their function pointers.

const std = @import("std");

test "big integers" {
    var number = try std.math.big.int.Managed.initSet(std.testing.allocator, 0xffff_ffff_ffff_fff1);
    defer number.deinit();
    try number.pow(&number, 70);
    try std.testing.expectEqual(70 * 64, number.bitCountAbs());
    try std.testing.expectEqual(comptime std.math.pow(u512, 15, 70) % (1 << 64), number.limbs[0]);
}

test "flate" {
    var compressed: std.Io.Reader = .fixed(&.{ 0xcb, 0x48, 0xcd, 0xc9, 0xc9, 0x57, 0xc8, 0x40, 0x90, 0x00 });
    const window = try std.testing.allocator.alloc(u8, std.compress.flate.max_window_len);
    defer std.testing.allocator.free(window);
    var stream: std.compress.flate.Decompress = .init(&compressed, .raw, window);
    var text: [17]u8 = undefined;
    try stream.reader.readSliceAll(&text);
    try std.testing.expectEqualStrings("hello hello hello", &text);
}
