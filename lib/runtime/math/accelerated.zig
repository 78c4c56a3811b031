//! Exponentials and logarithms that use the chip's instructions where those keep the bound, and a polynomial
//! elsewhere. doc/maths.md adds up the errors. These chips always fuse `@mulAdd`.

const exponential = @import("exponential.zig");
const instructions = @import("instructions.zig");
const logarithm = @import("logarithm.zig");
const F = @import("format.zig").Format(f32);

extern fn @"llvm.nvvm.saturate.f"(x: f32) f32;
extern fn @"llvm.nvvm.fma.rm.f"(a: f32, b: f32, c: f32) f32;
extern fn @"llvm.amdgcn.fmed3.f32"(a: f32, b: f32, c: f32) f32;

const log2_e = 1.4426950408889634073599246810018921;
const log10_2 = 0.3010299956639811952137388947244930;

const least_normal_exponent = 1 - F.bias;

/// A float as large as this has no fraction. With an integer added, it ends in the exponent field of that power of two.
const shifter = (3 << (F.fraction_bits - 1)) + F.bias;

/// `2^n * 2^(x * log2(e) - n)`. Only `n` is clamped, so the second factor brings the overflows, underflows and NaNs.
pub fn exp(x: anytype) @TypeOf(x) {
    if (!instructions.exist(@TypeOf(x))) return exponential.exp(x);
    const shifted = if (instructions.is_nvidia) shiftedFloor(x) else shiftedNearest(x);
    const head, const tail = comptime split(log2_e);
    const rest = @mulAdd(f32, x, tail, @mulAdd(f32, x, head, shifter - shifted));
    const power: f32 = @bitCast(F.bitsOf(shifted) << F.fraction_bits);
    return instructions.exp2(rest) * power;
}

/// `shifter + floor(x * log2(e))`, within 126 of `shifter`. NVIDIA clamps to [0, 1] at no cost.
inline fn shiftedFloor(x: f32) f32 {
    const span = -2 * least_normal_exponent;
    const share = @"llvm.nvvm.saturate.f"(@mulAdd(f32, x, log2_e / @as(comptime_float, span), 0.5));
    return @"llvm.nvvm.fma.rm.f"(share, span, shifter + least_normal_exponent);
}

/// `shifter + round(x * log2(e))`, within the exponents of normal numbers.
inline fn shiftedNearest(x: f32) f32 {
    const bounded = @"llvm.amdgcn.fmed3.f32"(x, @as(comptime_float, least_normal_exponent) / log2_e, @as(comptime_float, F.bias) / log2_e);
    return @mulAdd(f32, bounded, log2_e, shifter);
}

pub fn exp2(x: anytype) @TypeOf(x) {
    if (!instructions.exist(@TypeOf(x))) return exponential.exp2(x);
    const is_subnormal = x < least_normal_exponent;
    const result = instructions.exp2(if (is_subnormal) x + (F.precision + 1) else x);
    return if (is_subnormal) result * F.powerOfTwo(-F.precision - 1) else result;
}

pub fn log2(x: anytype) @TypeOf(x) {
    if (!hasLogarithm(@TypeOf(x))) return logarithm.log2(x);
    const scaled: ScaledLogarithm = .of(x, 1);
    return scaled.log2 + scaled.offset;
}

pub fn log(x: anytype) @TypeOf(x) {
    if (!hasLogarithm(@TypeOf(x))) return logarithm.log(x);
    const scaled: ScaledLogarithm = .of(x, 1.0 / log2_e);
    // ln(2) happens to lie so near an `f32` that it needs no tail.
    return @mulAdd(f32, scaled.log2, 1.0 / log2_e, scaled.offset);
}

pub fn log10(x: anytype) @TypeOf(x) {
    if (!hasLogarithm(@TypeOf(x))) return logarithm.log10(x);
    const scaled: ScaledLogarithm = .of(x, log10_2);
    const head, const tail = comptime split(log10_2);
    return @mulAdd(f32, scaled.log2, head, @mulAdd(f32, scaled.log2, tail, scaled.offset));
}

inline fn hasLogarithm(comptime T: type) bool {
    return T == f32 and instructions.is_amd;
}

/// The logarithm of a number that was first made normal.
const ScaledLogarithm = struct {
    log2: f32,
    /// What takes the scaling back, in the base in which the logarithm of 2 is `of_2`.
    offset: f32,

    inline fn of(x: f32, comptime of_2: comptime_float) ScaledLogarithm {
        const is_subnormal = x < F.powerOfTwo(least_normal_exponent);
        return .{
            .log2 = instructions.log2(if (is_subnormal) x * F.powerOfTwo(F.precision) else x),
            .offset = if (is_subnormal) -F.precision * of_2 else 0,
        };
    }
};

/// As a sum of two positive parts, so that the products of an infinity with them do not cancel.
fn split(comptime constant: comptime_float) [2]f32 {
    const nearest: f32 = constant;
    const head: f32 = if (@as(f128, nearest) < constant) nearest else @bitCast(F.bitsOf(nearest) - 1);
    return .{ head, @floatCast(constant - @as(f128, head)) };
}
