// std.math.pow ends in a call of itself, which must not count as recursion on SPIR-V.
// expect: 1, 3, 9, 27, 1, 1, 1, 1

const std = @import("std");

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const exponent: f32 = @floatFromInt(out[id]);
    out[id] = @intFromFloat(@round(std.math.pow(f32, 3, exponent)));
    const odd = 2 * exponent + 1;
    out[4 + id] = @intFromBool(std.math.isNegativeInf(std.math.pow(f32, -std.math.inf(f32), odd)));
}
