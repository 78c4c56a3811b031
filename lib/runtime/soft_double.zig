//! `f64` in integers, for WGSL, which has no such type. Each function is named after the AIR instruction it stands for.
//!
//! Every call ends up as a copy in the kernel, so these are short, and loop where that saves code. Most compute the
//! ordinary result first and then choose between it and a special one, which needs no branch.

const Format = @import("math/format.zig").Format;
const unpacked = @import("math/unpacked.zig");

const F = Format(f64);
const Number = unpacked.Unpacked(u64);

// ---- Arithmetic

pub noinline fn add(a: f64, b: f64) f64 {
    const zeros = F.width - 2 - F.precision;
    const result = Number.of(a).padded(u64, zeros).plus(Number.of(b).padded(u64, zeros)).rounded(f64);
    return if (F.bothAreFinite(a, b)) result else unpacked.nonFiniteSum(a, b);
}

pub inline fn sub(a: f64, b: f64) f64 {
    return add(a, -b);
}

pub noinline fn mul(a: f64, b: f64) f64 {
    const product = Number.of(a).normalized(F.width - 1).times(Number.of(b).normalized(F.width - 1));
    const result = product.narrowed(u64).rounded(f64);
    return if (F.bothAreFinite(a, b)) result else unpacked.nonFiniteProduct(a, b);
}

pub const mul_add = @import("math/fused.zig").inIntegers;

/// Long division, a bit at a time.
pub noinline fn div(a: f64, b: f64) f64 {
    // The first may be a zero, and rounding needs two more than the precision.
    const digits = F.precision + 3;
    const dividend = Number.of(a).normalized(F.fraction_bits);
    const divisor = Number.of(b).normalized(F.fraction_bits);
    var remainder = dividend.significand;
    var quotient: u64 = 0;
    var count: u32 = 0;
    while (count < digits) : (count += 1) {
        const fits = remainder >= divisor.significand;
        remainder = (if (fits) remainder - divisor.significand else remainder) << 1;
        quotient = quotient << 1 | @intFromBool(fits);
    }
    const is_negative = dividend.is_negative != divisor.is_negative;
    const result = Number.rounded(.{
        .is_negative = is_negative,
        .exponent = dividend.exponent - divisor.exponent - digits,
        .significand = quotient << 1 | @intFromBool(remainder != 0),
    }, f64);

    const is_huge = !F.isFinite(a) or F.magnitude(b) == 0;
    const is_tiny = F.magnitude(a) == 0 or !F.isFinite(b);
    if (F.eitherIsNan(a, b) or (is_huge and is_tiny)) return F.nan;
    return if (is_huge or is_tiny) F.withSign(if (is_huge) F.bitsOf(F.infinity) else 0, is_negative) else result;
}

/// Each pair of the square's bits gives one bit of the root.
pub noinline fn sqrt(x: f64) f64 {
    const digits = F.precision + 2;
    const square = Number.of(x).normalized(F.width - 1);
    // The exponent must be even. The significand ends in zeros, so it loses nothing.
    const is_odd: u1 = @intCast(square.exponent & 1);
    var unread = square.significand >> is_odd;
    var remainder: u64 = 0;
    var root: u64 = 0;
    var count: u32 = 0;
    while (count < digits) : (count += 1) {
        remainder = remainder << 2 | unread >> (F.width - 2);
        unread <<= 2;
        const step = root << 2 | 1;
        const fits = remainder >= step;
        remainder = if (fits) remainder - step else remainder;
        root = root << 1 | @intFromBool(fits);
    }
    const result = Number.rounded(.{
        .is_negative = false,
        .exponent = ((square.exponent + is_odd + F.width) >> 1) - digits - 1,
        .significand = root << 1 | @intFromBool(remainder != 0),
    }, f64);

    if (F.magnitude(x) == 0 or F.bitsOf(x) == F.bitsOf(F.infinity)) return x;
    return if (F.bitsOf(x) > F.bitsOf(F.infinity)) F.nan else result;
}

/// `combine` is one of these functions. The order is the strongest, and so serves for any.
pub inline fn atomic_rmw(comptime combine: anytype, pointer: anytype, operand: f64) f64 {
    const bits: @Pointer(.one, @typeInfo(@TypeOf(pointer)).pointer.attrs, u64, null) = @ptrCast(pointer);
    var old = @atomicLoad(u64, bits, .monotonic);
    while (true) {
        const new = F.bitsOf(combine(@bitCast(old), operand));
        old = @cmpxchgWeak(u64, bits, old, new, .seq_cst, .monotonic) orelse return @bitCast(old);
    }
}

// ---- Comparisons

pub fn cmp_eq(a: f64, b: f64) bool {
    return rank(a) == rank(b) and !F.isNan(a);
}

pub fn cmp_lt(a: f64, b: f64) bool {
    return rank(a) < rank(b) and !F.eitherIsNan(a, b);
}

pub fn cmp_le(a: f64, b: f64) bool {
    return rank(a) <= rank(b) and !F.eitherIsNan(a, b);
}

pub inline fn cmp_ne(a: f64, b: f64) bool {
    return !cmp_eq(a, b);
}

pub inline fn cmp_gt(a: f64, b: f64) bool {
    return cmp_lt(b, a);
}

pub inline fn cmp_ge(a: f64, b: f64) bool {
    return cmp_le(b, a);
}

pub fn min(a: f64, b: f64) f64 {
    return if (cmp_lt(a, b) or F.isNan(b)) a else b;
}

pub fn max(a: f64, b: f64) f64 {
    return if (cmp_gt(a, b) or F.isNan(b)) a else b;
}

/// Integers in the order of the numbers, with both zeros alike.
inline fn rank(x: f64) i64 {
    const magnitude: i64 = @bitCast(F.magnitude(x));
    return if (F.isNegative(x)) -magnitude else magnitude;
}

// ---- Whole numbers

pub fn trunc(x: f64) f64 {
    return toWhole(x, .down);
}

pub fn floor(x: f64) f64 {
    return toWhole(x, if (F.isNegative(x)) .up else .down);
}

pub fn ceil(x: f64) f64 {
    return toWhole(x, if (F.isNegative(x)) .down else .up);
}

pub fn round(x: f64) f64 {
    return toWhole(x, .nearest);
}

/// Where the magnitude goes. A tie goes up.
const Direction = enum { down, nearest, up };

inline fn toWhole(x: f64, direction: Direction) f64 {
    const places: u32 = @max(-F.unpack(x).exponent, 0);
    if (places > F.fraction_bits) {
        const least_raised = if (direction == .up) 1 else F.bitsOf(0.5);
        const becomes_one = direction != .down and F.magnitude(x) >= least_raised;
        return F.withSign(if (becomes_one) F.bitsOf(1) else 0, F.isNegative(x));
    }
    const unit = @as(u64, 1) << @intCast(places);
    const nudge = if (direction == .down) 0 else if (direction == .up) unit - 1 else unit >> 1;
    // A carry out of the fraction raises the exponent.
    return @bitCast((F.bitsOf(x) + nudge) & ~(unit - 1));
}

// ---- Conversions, to and from `f16`, `f32` and integers of up to 64 bits

pub noinline fn float_cast(comptime To: type, x: anytype) To {
    const Source = Format(@TypeOf(x));
    const Result = Format(To);
    const result = Number.of(x).rounded(To);
    const non_finite = Result.bitsOf(if (Source.isNan(x)) Result.nan else Result.infinity);
    return if (Source.isFinite(x)) result else Result.withSign(non_finite, Source.isNegative(x));
}

pub fn int_from_float(comptime To: type, x: f64) To {
    const number = Number.of(x);
    const shift = @min(@abs(number.exponent), F.width - 1);
    const magnitude = if (number.exponent < 0) number.significand >> shift else number.significand << shift;
    if (@typeInfo(To).int.signedness == .unsigned) return @truncate(magnitude);
    return @truncate(@as(i64, @bitCast(if (number.is_negative) 0 -% magnitude else magnitude)));
}

pub noinline fn float_from_int(comptime To: type, x: anytype) To {
    return Number.rounded(.{ .is_negative = x < 0, .exponent = 0, .significand = @abs(x) }, To);
}
