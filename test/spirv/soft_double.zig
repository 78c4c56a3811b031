//! The routines that compute with floats in integers, against the CPU's own instructions.

const std = @import("std");
const soft = @import("soft_double");

fn Bits(comptime T: type) type {
    return @Int(.unsigned, @bitSizeOf(T));
}

fn expectSame(expected: anytype, found: @TypeOf(expected)) !void {
    if (std.math.isNan(expected)) return std.testing.expect(std.math.isNan(found));
    const Word = Bits(@TypeOf(expected));
    try std.testing.expectEqual(@as(Word, @bitCast(expected)), @as(Word, @bitCast(found)));
}

fn checkOne(x: f64) !void {
    try expectSame(@sqrt(x), soft.sqrt(x));
    try expectSame(@floor(x), soft.floor(x));
    try expectSame(@ceil(x), soft.ceil(x));
    try expectSame(@trunc(x), soft.trunc(x));
    try expectSame(@round(x), soft.round(x));
    inline for (.{ f16, f32 }) |Narrow| {
        const narrow: Narrow = @floatCast(x);
        try expectSame(narrow, soft.float_cast(Narrow, x));
        try expectSame(@as(f64, narrow), soft.float_cast(f64, narrow));
    }
    inline for (.{ u1, i8, u32, i32, u64, i64 }) |Int| {
        const whole: f128 = @trunc(x);
        if (whole >= std.math.minInt(Int) and whole <= std.math.maxInt(Int)) {
            try std.testing.expectEqual(@as(Int, @intFromFloat(x)), soft.int_from_float(Int, x));
        }
        const bits: Bits(Int) = @truncate(@as(u64, @bitCast(x)));
        const int: Int = @bitCast(bits);
        try expectSame(@as(f64, @floatFromInt(int)), soft.float_from_int(f64, int));
    }
}

fn checkPair(x: f64, y: f64) !void {
    try expectSame(x + y, soft.add(x, y));
    try expectSame(x - y, soft.sub(x, y));
    try expectSame(x * y, soft.mul(x, y));
    try expectSame(x / y, soft.div(x, y));
    // Of two zeros, either may be chosen.
    if (x != 0 or y != 0) {
        try expectSame(@min(x, y), soft.min(x, y));
        try expectSame(@max(x, y), soft.max(x, y));
    }
    try std.testing.expectEqual(
        .{ x == y, x != y, x < y, x <= y, x > y, x >= y },
        .{ soft.cmp_eq(x, y), soft.cmp_ne(x, y), soft.cmp_lt(x, y), soft.cmp_le(x, y), soft.cmp_gt(x, y), soft.cmp_ge(x, y) },
    );
}

/// `f128` holds the product exactly, and its routine is another than the one under test.
fn checkMulAdd(comptime T: type, a: T, b: T, c: T) !void {
    const product = @as(f128, a) * b;
    const sum = product + c;
    // Knuth's two-sum finds what the sum lost, which decides what would otherwise pass for a tie.
    const added = sum - product;
    const lost = (product - (sum - added)) + (c - added);
    const beyond = if (lost > 0 or lost < 0) std.math.nextAfter(f128, sum, lost * std.math.inf(f128)) else sum;
    const odd = if (@as(u128, @bitCast(sum)) & 1 != 0) sum else beyond;
    try expectSame(@as(T, @floatCast(odd)), soft.mul_add(a, b, c));
}

fn specials(comptime T: type) [32]T {
    const math = std.math;
    const epsilon = math.floatEps(T);
    const tiniest = math.floatTrueMin(T);
    const small = [_]T{ 0, tiniest, 3 * tiniest, math.floatMin(T) - tiniest, math.floatMin(T) };
    const middling = [_]T{ 0.5 - epsilon / 4, 0.5, 1 - epsilon / 2, 1, 1 + epsilon, 2.5, 1 / epsilon - 0.5, 0x1p63 };
    const positive = small ++ middling ++ [_]T{ math.floatMax(T), math.inf(T), math.nan(T) };
    var both: [2 * positive.len]T = positive ++ positive;
    for (both[positive.len..]) |*x| x.* = -x.*;
    return both;
}

/// Often near 1, and often with long runs of equal bits, which make ties, carries and cancellation.
fn randomFloat(comptime T: type, random: std.Random) T {
    var bits = random.int(Bits(T));
    const run = @as(Bits(T), std.math.maxInt(Bits(T))) >> random.int(std.math.Log2Int(Bits(T)));
    if (random.boolean()) bits = if (random.boolean()) bits | run else bits & ~run;
    const any: T = @bitCast(bits);
    if (random.boolean() or !std.math.isFinite(any)) return any;
    return std.math.ldexp(std.math.frexp(any).significand, random.intRangeAtMost(i32, -30, 70));
}

test "special values and the ends of each range" {
    for (specials(f64)) |x| {
        try checkOne(x);
        for (specials(f64)) |y| try checkPair(x, y);
    }
    inline for (.{ f32, f64 }) |T| {
        for (specials(T)) |a| for (specials(T)) |b| for (specials(T)) |c| try checkMulAdd(T, a, b, c);
    }
}

test "random numbers" {
    var generator: std.Random.DefaultPrng = .init(1);
    const random = generator.random();
    for (0..20_000) |_| {
        const x = randomFloat(f64, random);
        try checkOne(x);
        try checkPair(x, randomFloat(f64, random));
        try checkPair(x, @bitCast(@as(u64, @bitCast(x)) ^ random.int(u64) >> random.int(u6)));
        inline for (.{ f32, f64 }) |T| {
            const a = randomFloat(T, random);
            const b = randomFloat(T, random);
            try checkMulAdd(T, a, b, randomFloat(T, random));
            try checkMulAdd(T, a, b, -(a * b));
            try checkMulAdd(T, a, b, a * b * std.math.ldexp(randomFloat(T, random), -40));
        }
    }
}
