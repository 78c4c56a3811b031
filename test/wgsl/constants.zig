//! Constants that WGSL cannot spell, or would refuse in a constant expression.

const std = @import("std");
const gpu = @import("gpu");

const finite = [_]f32{ std.math.floatMax(f32), -std.math.floatMax(f32), 7.038531e-26, 1e10, 0.1, std.math.floatMin(f32), 0, 3 };
const special = [_]f32{ std.math.inf(f32), -std.math.inf(f32), -0.0, 1.5, std.math.nan(f32), 2, 4, 8 };

fn bits(x: f32) u32 {
    return @bitCast(x);
}

/// Once this is inlined without optimising, all its operands are constants.
fn wrapped(a: u32, b: u32, by: u5) u32 {
    return (a *% b) ^ (a << by) ^ (b -% a);
}

fn at(array: *const [4]u32, index: u32) u32 {
    return @as([*]const u32, array)[index];
}

fn quotient(a: u32, b: u32) u32 {
    return a / b;
}

fn compared(a: f32, b: f32) u32 {
    var mask: u32 = 0;
    for ([_]bool{ a < b, a <= b, a > b, a >= b, a == b, a != b, !(a < b), !(a >= b), a != a }) |holds|
        mask = mask * 2 + @intFromBool(holds);
    return mask;
}

export fn probe(in: [*]u32, out: [*]u32) callconv(.kernel) void {
    const item = @workItemId(0);
    const x = in[gpu.globalId(0)];
    var sum = bits(finite[item % 8]) +% wrapped(0x80000001, 6, 1);

    const a = special[item % 8];
    const b = special[item / 8 * 4 % 7];
    sum = sum *% 31 +% compared(a, b);
    if (a == a and a != 0 and b != 0) sum +%= bits(@min(a, b)) *% 3 +% bits(@max(b, a));
    sum +%= bits(if (x & 1 == 0) std.math.inf(f32) else -0.0);
    sum +%= @intFromBool(@as(i32, @bitCast(x)) > std.math.minInt(i32));

    // No item does this.
    var four: [4]u32 = @splat(x);
    four[x % 4] = 1;
    if (x == in[gpu.globalId(0) + 1]) sum = at(&four, 9) +% quotient(x, 0) +% bits(@as(f32, @floatFromInt(x)) / 0);
    out[gpu.globalId(0)] = sum +% at(&four, item % 4);
}
