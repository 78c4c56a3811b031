//! The argument is split into a power of two and a factor near 1, whose logarithm is a polynomial.

const Format = @import("format.zig").Format;

pub fn log(x: anytype) @TypeOf(x) {
    return logarithm(@TypeOf(x), x, .{ .of_e = 1, .of_e_head = 1, .of_2 = Format(@TypeOf(x)).tables.ln_2 });
}

pub fn log2(x: anytype) @TypeOf(x) {
    const log2_e = 1.4426950408889634073599246810018921;
    return logarithm(@TypeOf(x), x, .{ .of_e = log2_e, .of_e_head = 1.5, .of_2 = .{ 1, 0 } });
}

pub fn log10(x: anytype) @TypeOf(x) {
    const log10_e = 0.4342944819032518276511289189166051;
    return logarithm(@TypeOf(x), x, .{ .of_e = log10_e, .of_e_head = 0.375, .of_2 = Format(@TypeOf(x)).tables.log10_2 });
}

/// Logarithms in one base.
fn Base(comptime T: type) type {
    return struct {
        of_e: comptime_float,
        /// Near `of_e`, with two significant bits, so that its product with the reduced argument is exact.
        of_e_head: comptime_float,
        /// As a sum whose first part multiplies exactly by any exponent.
        of_2: [2]T,
    };
}

inline fn logarithm(comptime T: type, x: T, comptime base: Base(T)) T {
    const F = Format(T);
    const is_subnormal = x < F.powerOfTwo(1 - F.bias);
    const normal = if (is_subnormal) x * F.powerOfTwo(F.precision) else x;

    // x = 2^power * (1 + rest), where 1 + rest is between sqrt(1/2) and sqrt(2).
    const least = F.bitsOf(@sqrt(0.5));
    const above: @Int(.signed, F.width) = @bitCast(F.bitsOf(normal) -% least);
    const exponent: i32 = @truncate(above >> F.fraction_bits);
    const power: T = @floatFromInt(if (is_subnormal) exponent -% F.precision else exponent);
    const rest = @as(T, @bitCast((@as(F.Bits, @bitCast(above)) & F.fraction_mask) +% least)) - 1;

    // The two largest terms are exact, and what their sum loses joins the small ones.
    const of_power = power * base.of_2[0];
    const of_rest = rest * base.of_e_head;
    const head = of_power + of_rest;
    const lost = @mulAdd(T, power, base.of_2[1], (of_power - head) + of_rest);
    const slope = @mulAdd(T, rest * base.of_e, F.polynomial(&F.tables.log, rest), base.of_e - base.of_e_head);
    const result = head + @mulAdd(T, rest, slope, lost);

    if (x > 0) return if (x == F.infinity) x else result;
    return if (x == 0) -F.infinity else F.nan;
}
