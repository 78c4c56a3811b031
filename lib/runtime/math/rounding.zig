//! Correctly rounded quotients and square roots, for a device whose own are only estimates.
//!
//! An estimate gives the significand and one more bit, to within some units. The remainder that it leaves is small,
//! so wrapping integer arithmetic finds it exactly, and that settles the last bits. Floats stay near 1 throughout.

const Format = @import("format.zig").Format;

const Device = struct {
    pub inline fn reciprocal(x: anytype) @TypeOf(x) {
        @setFloatMode(.optimized);
        return 1 / x;
    }

    /// DXIL has no square root of an `f64`.
    pub inline fn reciprocalRoot(x: anytype) @TypeOf(x) {
        @setFloatMode(.optimized);
        return 1 / @sqrt(@as(f32, @floatCast(x)));
    }
};

pub fn div(x: anytype, y: @TypeOf(x)) @TypeOf(x) {
    return Corrected(@TypeOf(x), Device).div(x, y);
}

pub fn sqrt(x: anytype) @TypeOf(x) {
    return Corrected(@TypeOf(x), Device).sqrt(x);
}

/// The estimates may be off by 2^-20 of their value, even for `f64`: Vulkan promises no more of it than of `f32`.
pub fn Corrected(comptime T: type, comptime Estimates: type) type {
    return struct {
        const F = Format(T);
        const Bits = F.Bits;
        const Signed = @Int(.signed, F.width);
        const infinity = F.bitsOf(F.infinity);
        const magnitude = F.magnitude;
        /// The unit of a result that has one bit more than a significand.
        const scale: T = 1 << F.precision;

        pub inline fn div(x: T, y: T) T {
            @setRuntimeSafety(false);
            const is_plain = isModerate(magnitude(x)) and isModerate(magnitude(y));
            const a, const b = if (is_plain) .{ split(x), split(y) } else .{ normalize(x), normalize(y) };
            const is_less = a.significand < b.significand;
            const dividend = a.significand << @intFromBool(is_less);

            const divisor = fromOne(b.significand, false);
            var inverse = Estimates.reciprocal(divisor);
            if (T == f64) inline for (0..2) |_| {
                inverse += inverse * (1 - divisor * inverse);
            };
            const whole = dividend << F.precision;
            var quotient: Bits = @intFromFloat(fromOne(a.significand, is_less) * inverse * scale);
            quotient +%= nearest(whole -% quotient *% b.significand, inverse * (2 / scale));
            const exponent = a.exponent - b.exponent - @intFromBool(is_less);
            const remainder = whole -% quotient *% b.significand;
            const sign = F.bitsOf(x) ^ F.bitsOf(y);
            if (is_plain) return F.flipSign(packNormal(quotient, remainder, exponent), sign);

            var result = pack(quotient, remainder, exponent);
            const is_huge = magnitude(x) == infinity or magnitude(y) == 0;
            const is_tiny = magnitude(x) == 0 or magnitude(y) == infinity;
            if (is_huge) result = infinity;
            if (is_tiny) result = 0;
            if ((is_huge and is_tiny) or F.eitherIsNan(x, y)) return F.nan;
            return F.flipSign(@bitCast(result), sign);
        }

        pub inline fn sqrt(x: T) T {
            @setRuntimeSafety(false);
            const is_plain = isModerate(F.bitsOf(x));
            const a = if (is_plain) split(x) else normalize(x);
            const is_odd = a.exponent & 1 != 0;

            const square = fromOne(a.significand, is_odd);
            var inverse = Estimates.reciprocalRoot(square);
            inline for (0..if (T == f64) 2 else 1) |_| inverse += inverse * (0.5 - 0.5 * square * inverse * inverse);
            const whole = a.significand << @intFromBool(is_odd) << (F.precision + 1);
            var root: Bits = @intFromFloat(square * inverse * scale);
            root +%= nearest(whole -% root *% root, inverse * (0.5 / scale));
            const result = packNormal(root, whole -% root *% root, a.exponent >> 1);
            if (is_plain) return result;

            if (magnitude(x) == 0 or F.bitsOf(x) == infinity) return x;
            return if (F.bitsOf(x) > infinity) F.nan else result;
        }

        /// A magnitude that is `2^exponent` times a number from 1 to 2.
        const Normal = struct { significand: Bits, exponent: i32 };

        /// Whether these are the bits of a positive number so near 1 that a quotient of two such is normal.
        inline fn isModerate(bits: Bits) bool {
            const least = F.bitsOf(F.powerOfTwo(1 - F.bias / 2));
            return bits -% least < F.bitsOf(F.powerOfTwo(F.bias / 2)) -% least;
        }

        /// `x` is normal.
        inline fn split(x: T) Normal {
            @setRuntimeSafety(false);
            const field: i32 = @intCast(magnitude(x) >> F.fraction_bits);
            return .{ .significand = F.bitsOf(x) & F.fraction_mask | 1 << F.fraction_bits, .exponent = field - F.bias };
        }

        /// Gives some number for a zero too.
        inline fn normalize(x: T) Normal {
            @setRuntimeSafety(false);
            const field: i32 = @intCast(magnitude(x) >> F.fraction_bits);
            const shift = @clz(magnitude(x) | 1) -| (F.width - F.precision);
            return .{
                .significand = magnitude(x) << @intCast(shift) & F.fraction_mask | 1 << F.fraction_bits,
                .exponent = @as(i32, @max(field, 1)) - shift - F.bias,
            };
        }

        /// The significand as a number from 1 to 2, or twice that.
        inline fn fromOne(significand: Bits, is_doubled: bool) T {
            const field = F.bias - 1 +% @as(Bits, @intFromBool(is_doubled));
            return @bitCast(significand +% (field << F.fraction_bits));
        }

        /// The integer nearest to `remainder * factor`. Both integers are signed, in two's complement.
        inline fn nearest(remainder: Bits, factor: T) Bits {
            @setRuntimeSafety(false);
            const product = @as(T, @floatFromInt(@as(Signed, @bitCast(remainder)))) * factor;
            return @bitCast(@as(Signed, @intFromFloat(@floor(product + 0.5))));
        }

        /// Rounds to the nearest float, which is normal. The exact value is less than one unit from `estimate`, on the
        /// side that the sign of `remainder` gives. No quotient or root lies halfway between two normal numbers.
        inline fn packNormal(estimate: Bits, remainder: Bits, exponent: i32) T {
            const truncated = estimate -% (remainder >> (F.width - 1));
            // The significand's leading one adds 1 to the field.
            const below: Bits = @as(u32, @bitCast(exponent +% (F.bias - 1)));
            return @bitCast((below << F.fraction_bits) +% ((truncated +% 1) >> 1));
        }

        /// The same for a result of any size.
        inline fn pack(estimate: Bits, remainder: Bits, exponent: i32) Bits {
            @setRuntimeSafety(false);
            const truncated = estimate -% (remainder >> (F.width - 1));
            const field = exponent + F.bias;
            // A subnormal result has fewer bits.
            const lost: u32 = @intCast(@min(@max(1 - field, 0), F.precision + 1));
            const kept = truncated >> @intCast(lost);
            const is_inexact = remainder != 0 or kept << @intCast(lost) != truncated;
            const carry = kept & (kept >> 1 | @intFromBool(is_inexact)) & 1;
            const below: Bits = @intCast(@min(@max(field - 1, 0), 2 * F.bias));
            return @min((below << F.fraction_bits) + (kept >> 1) + carry, infinity);
        }
    };
}
