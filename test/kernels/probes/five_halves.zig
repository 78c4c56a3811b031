// Five and seven f16 are converted on their way to and from memory.
// expect: 8, 9, 10, 11, 12, 13, 14

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    if (@workItemId(0) != 0) return;
    const numbers: @Vector(7, f32) = @floatFromInt(@as(@Vector(7, u32), out[8..15].*));
    const seven: *addrspace(.global) volatile @Vector(7, f16) = @ptrCast(@alignCast(out + 16));
    seven.* = @floatCast(numbers);
    const five: *addrspace(.global) volatile @Vector(5, f16) = @ptrCast(seven);
    out[0..5].* = @as(@Vector(5, u32), @trunc(@as(@Vector(5, f32), @floatCast(five.*))));
    out[5] = @trunc(seven.*[5]);
    out[6] = @trunc(seven.*[6]);
}
