// A lane that a bit cast does not need leaves the others as they are.
// expect: 66, 66, 66, 66

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const wide: [*]addrspace(.global) const u64 = @ptrCast(@alignCast(out));
    const narrow: @Vector(2, u62) = @truncate(@as(@Vector(2, u64), wide[4..6].*));
    const halves: @Vector(4, u31) = @bitCast(narrow *% @as(@Vector(2, u62), @splat(3)));
    const other: @Vector(4, u31) = @truncate(@as(@Vector(4, u32), out[16..20].*));
    const mixed: @Vector(4, u32) = @shuffle(u31, halves, other, [_]i32{ 3, -4, 3, -3 });
    out[32 + 4 * id ..][0..4].* = mixed;
    out[id] = @as(*addrspace(.global) volatile u32, &out[32 + 4 * id]).*;
}
