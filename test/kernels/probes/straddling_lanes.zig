// Vectors are read as others whose lanes straddle their own, with a mask on the way.
// expect: 8, 20, 1, 8, 2304, 655360, 0

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    if (@workItemId(0) != 0) return;
    const narrow: @Vector(5, u2) = @truncate(@as(@Vector(5, u32), out[8..13].*));
    const lanes: @Vector(3, u5) = @bitCast(@as(@Vector(5, u3), narrow));
    const words = @as(@Vector(3, u32), out[8..11].*) & @as(@Vector(3, u32), @splat(0xff));
    const triples: @Vector(4, u24) = @bitCast(words);
    out[0..3].* = @as(@Vector(3, u32), lanes);
    out[3..7].* = @as(@Vector(4, u32), triples);
}
