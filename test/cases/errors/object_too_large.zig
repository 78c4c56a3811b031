export fn anyMemory() void {
    _ = @sizeOf(struct { words: [1 << 62]u64 });
}

export fn concatenation() void {
    const half: [1 << 40]u8 = @splat(0);
    _ = half ++ half;
}

export fn lanes() void {
    const many: [1 << 32]u8 = @splat(0);
    _ = @shuffle(u8, many, many, [1]i32{0});
}

export fn variable() void {
    var bytes: [1 << 62]u8 = undefined;
    _ = &bytes;
}

export fn alignment() void {
    _ = @Pointer(.one, .{ .@"align" = 1 << 29 }, u8, null);
}

// error
//
// :2:17: error: type 'object_too_large.anyMemory__struct_0' is too large for any memory
// :7:14: error: result of concatenation has more than 67108864 elements
// :12:22: error: vector of 4294967296 elements is too long; the limit is 16777216
// :16:16: error: type '[4611686018427387904]u8' is too large for any memory
// :21:25: error: alignment value '536870912' is more than the largest, '268435456'
