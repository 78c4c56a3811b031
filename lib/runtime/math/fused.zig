//! `@mulAdd` with one rounding, for a device whose own may round the product too.

const Format = @import("format.zig").Format;
const unpacked = @import("unpacked.zig");

extern fn @"kzig.work_group_count"(dimension: u32) u32;

/// All items take the same branch, and the optimiser joins those of neighbouring calls.
pub fn mulAdd(a: f32, b: f32, c: f32) f32 {
    return if (deviceFuses()) @mulAdd(f32, a, b, c) else inIntegers(a, b, c);
}

/// Tries a product of which only the very last bit survives the sum.
inline fn deviceFuses() bool {
    // No launch is 2^30 groups deep, but no compiler knows that, so the device itself must do the arithmetic.
    const zero = @"kzig.work_group_count"(2) >> 30;
    const factor: f32 = @bitCast(Format(f32).bitsOf(1 + 0x1p-23) + zero);
    return @mulAdd(f32, factor, factor, -(1 + 0x1p-22)) == 0x1p-46;
}

pub noinline fn inIntegers(a: anytype, b: @TypeOf(a), c: @TypeOf(a)) @TypeOf(a) {
    const F = Format(@TypeOf(a));
    const Number = unpacked.Unpacked(F.Bits);
    const Wide = @Int(.unsigned, 2 * F.width);
    const room = 2 * F.width - 2;

    const factor = Number.of(a).normalized(F.fraction_bits);
    const product = factor.times(Number.of(b).normalized(F.fraction_bits)).padded(Wide, room - 2 * F.precision);
    const addend = Number.of(c).normalized(F.fraction_bits).padded(Wide, room - F.precision);
    const result = product.plus(addend).rounded(@TypeOf(a));

    if (!F.bothAreFinite(a, b)) return unpacked.nonFiniteSum(unpacked.nonFiniteProduct(a, b), c);
    return if (F.isFinite(c)) result else c;
}
