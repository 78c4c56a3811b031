//! The argument is split into a power of two and a small rest, whose exponential is a polynomial.

const Format = @import("format.zig").Format;

const log2_e = 1.4426950408889634073599246810018921;

pub fn exp(x: anytype) @TypeOf(x) {
    const T = @TypeOf(x);
    const F = Format(T);
    const bounded = clamp(T, x, 1.0 / log2_e);
    const power = F.nearest(bounded, log2_e);
    const exact = @mulAdd(T, power.float, -F.tables.ln_2[0], bounded);
    const rest = @mulAdd(T, power.float, -F.tables.ln_2[1], exact);
    const excess = @mulAdd(T, rest * rest, F.polynomial(&F.tables.exp, rest), rest);
    return F.scale(1 + excess, power.int);
}

pub fn exp2(x: anytype) @TypeOf(x) {
    const T = @TypeOf(x);
    const F = Format(T);
    const bounded = clamp(T, x, 1);
    const power = F.nearest(bounded, 1);
    const rest = bounded - power.float;
    return F.scale(@mulAdd(T, rest, F.polynomial(&F.tables.exp2, rest), 1), power.int);
}

/// Limits `x` to where the result is already zero or infinite, and keeps a NaN. The result doubles with each `step`.
inline fn clamp(comptime T: type, x: T, comptime step: T) T {
    const limit = step * (Format(T).bias + Format(T).precision + 1);
    const capped = if (x > limit) limit else x;
    return if (capped < -limit) -limit else capped;
}
