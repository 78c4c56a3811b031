//! Floats as integers, for arithmetic that owes nothing to the device's floats.

const Format = @import("format.zig").Format;

/// A finite number, `significand * 2^exponent` with a sign.
///
/// An inexact one has a *sticky* bit: the significand's last bit is set if any that were dropped was. That keeps
/// it from passing for a tie, so it rounds as the exact number would.
pub fn Unpacked(comptime Word: type) type {
    return struct {
        is_negative: bool,
        exponent: i32,
        significand: Word,

        const Self = @This();
        const width = @bitSizeOf(Word);
        /// Below the exponent of any product of two other numbers.
        const zero_exponent = -1 << 20;

        /// Gives some number for an infinity or a NaN too.
        pub inline fn of(x: anytype) Self {
            const F = Format(@TypeOf(x));
            const parts = F.unpack(x);
            return .{ .is_negative = F.isNegative(x), .exponent = parts.exponent, .significand = parts.significand };
        }

        /// The same number, with its leading one moved up to bit `place`.
        pub inline fn normalized(number: Self, comptime place: comptime_int) Self {
            const shift = @clz(number.significand | 1) - (width - 1 - place);
            return .{
                .is_negative = number.is_negative,
                .exponent = if (number.significand == 0) zero_exponent else number.exponent - shift,
                .significand = number.significand << @intCast(shift),
            };
        }

        /// The same number, with `zeros` more at the end of its significand.
        pub inline fn padded(number: Self, comptime Wider: type, comptime zeros: comptime_int) Unpacked(Wider) {
            return .{
                .is_negative = number.is_negative,
                .exponent = number.exponent - zeros,
                .significand = @as(Wider, number.significand) << zeros,
            };
        }

        /// Keeps the upper bits of the significand, and a sticky one.
        pub inline fn narrowed(number: Self, comptime Narrower: type) Unpacked(Narrower) {
            const dropped = width - @bitSizeOf(Narrower);
            return .{
                .is_negative = number.is_negative,
                .exponent = number.exponent + dropped,
                .significand = @intCast(shiftSticky(number.significand, dropped)),
            };
        }

        pub inline fn times(a: Self, b: Self) Unpacked(@Int(.unsigned, 2 * width)) {
            return .{
                .is_negative = a.is_negative != b.is_negative,
                .exponent = a.exponent + b.exponent,
                .significand = @as(@Int(.unsigned, 2 * width), a.significand) * b.significand,
            };
        }

        /// Each significand starts with two zeros, and ends in enough that a sum with a sticky bit has lost no more
        /// than its first bit to cancellation.
        pub inline fn plus(a: Self, b: Self) Self {
            const is_a_coarser = a.exponent >= b.exponent;
            const coarse = if (is_a_coarser) a else b;
            const fine = if (is_a_coarser) b else a;
            const aligned = shiftSticky(fine.significand, @intCast(coarse.exponent - fine.exponent));
            const addend = if (a.is_negative == b.is_negative) aligned else 0 -% aligned;
            const total: @Int(.signed, width) = @bitCast(coarse.significand +% addend);
            return .{
                .is_negative = if (total == 0) a.is_negative and b.is_negative else coarse.is_negative != (total < 0),
                .exponent = coarse.exponent,
                .significand = @abs(total),
            };
        }

        /// The nearest float, and of two the even one. It may be subnormal or infinite.
        pub inline fn rounded(number: Self, comptime T: type) T {
            const F = Format(T);
            const top = number.normalized(width - 1).narrowed(F.Bits);
            const field = top.exponent + (F.width - 1 + F.bias);
            // Two bits more than the float has, which are fewer if it is subnormal.
            const kept = shiftSticky(top.significand, F.width - F.precision - 2 + @as(u32, @max(1 - field, 0)));
            const significand = (kept + 1 + (kept >> 2 & 1)) >> 2;
            // The significand's leading one adds 1 to the field.
            const below: F.Bits = @min(@max(field - 1, 0), 2 * F.bias);
            const magnitude = @min((below << F.fraction_bits) + significand, F.bitsOf(F.infinity));
            return F.withSign(magnitude, number.is_negative);
        }
    };
}

/// To the right, by any amount.
inline fn shiftSticky(bits: anytype, amount: u32) @TypeOf(bits) {
    const shift = @min(amount, @bitSizeOf(@TypeOf(bits)) - 1);
    const kept = bits >> shift;
    return kept | @intFromBool(kept << shift != bits);
}

/// The sum of two floats, of which one is infinite or a NaN.
pub inline fn nonFiniteSum(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
    const F = Format(@TypeOf(a));
    const larger = if (F.magnitude(a) > F.magnitude(b)) a else b;
    const cancels = F.bitsOf(a) ^ F.bitsOf(b) == F.sign_bit;
    return if (F.isNan(larger) or cancels) F.nan else larger;
}

/// Their product, likewise.
pub inline fn nonFiniteProduct(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
    const F = Format(@TypeOf(a));
    if (F.eitherIsNan(a, b) or @min(F.magnitude(a), F.magnitude(b)) == 0) return F.nan;
    return F.flipSign(F.infinity, F.bitsOf(a) ^ F.bitsOf(b));
}
