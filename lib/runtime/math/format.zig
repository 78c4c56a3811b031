const builtin = @import("builtin");
const constants = @import("constants.zig");

const has_soft_doubles = @hasDecl(builtin, "kzig.platform") and builtin.@"kzig.platform" == .webgpu;

/// The encoding of `f16`, `f32` or `f64`, and the steps that the maths functions share.
pub fn Format(comptime T: type) type {
    return struct {
        pub const width = @bitSizeOf(T);
        pub const Bits = @Int(.unsigned, width);
        pub const fraction_bits = if (T == f16) 10 else if (T == f32) 23 else 52;
        /// The bits of the significand, with its leading one.
        pub const precision = fraction_bits + 1;
        pub const bias = (1 << (width - precision - 1)) - 1;
        pub const sign_bit: Bits = 1 << (width - 1);
        pub const fraction_mask: Bits = (1 << fraction_bits) - 1;
        pub const infinity: T = @bitCast(~sign_bit & ~fraction_mask);
        pub const nan: T = @bitCast(bitsOf(infinity) | 1 << (fraction_bits - 1));
        pub const tables = if (T == f32) constants.single else constants.double;

        pub inline fn bitsOf(x: T) Bits {
            return @bitCast(x);
        }

        /// The bits without the sign, which are in the order of the numbers, with NaNs last.
        pub inline fn magnitude(x: T) Bits {
            return bitsOf(x) & ~sign_bit;
        }

        pub inline fn withSign(magnitude_bits: Bits, is_negative: bool) T {
            return @bitCast(magnitude_bits | if (is_negative) sign_bit else 0);
        }

        pub inline fn isNegative(x: T) bool {
            return bitsOf(x) & sign_bit != 0;
        }

        pub inline fn isFinite(x: T) bool {
            return magnitude(x) < bitsOf(infinity);
        }

        pub inline fn bothAreFinite(x: T, y: T) bool {
            return @max(magnitude(x), magnitude(y)) < bitsOf(infinity);
        }

        pub inline fn isNan(x: T) bool {
            return magnitude(x) > bitsOf(infinity);
        }

        pub inline fn eitherIsNan(x: T, y: T) bool {
            return @max(magnitude(x), magnitude(y)) > bitsOf(infinity);
        }

        /// Negates `x` if the top bit of `sign` is set.
        pub inline fn flipSign(x: T, sign: Bits) T {
            return @bitCast(bitsOf(x) ^ (sign & sign_bit));
        }

        /// `exponent` is that of a normal number.
        pub inline fn powerOfTwo(exponent: i32) T {
            return @bitCast(@as(Bits, @as(u32, @bitCast(exponent +% bias))) << fraction_bits);
        }

        /// `x * 2^exponent`, in two steps so that the result can be subnormal or infinite.
        pub inline fn scale(x: T, exponent: i32) T {
            const half = exponent >> 1;
            return x * powerOfTwo(half) * powerOfTwo(exponent -% half);
        }

        /// A magnitude that is `significand * 2^exponent`.
        pub const Parts = struct { significand: Bits, exponent: i32 };

        pub inline fn unpack(x: T) Parts {
            const field: u16 = @truncate(magnitude(x) >> fraction_bits);
            return .{
                .significand = bitsOf(x) & fraction_mask | @as(Bits, @intFromBool(field != 0)) << fraction_bits,
                .exponent = @as(i32, @max(field, 1)) -% (bias + fraction_bits),
            };
        }

        pub const Whole = struct { float: T, int: i32 };

        /// The integer nearest to `x * factor`, which is below 2^22 in magnitude or is a NaN.
        pub inline fn nearest(x: T, factor: T) Whole {
            // Floats as large as this have no fraction, so the sum is rounded, and ends in the integer's bits.
            const shifter: T = 3 << (fraction_bits - 1);
            const shifted = @mulAdd(T, x, factor, shifter);
            const int: u32 = @truncate(bitsOf(shifted) -% bitsOf(shifter));
            return .{ .float = shifted - shifter, .int = @bitCast(int) };
        }

        /// The constant term is first.
        pub inline fn polynomial(comptime coefficients: []const T, x: T) T {
            if (T == f64 and has_soft_doubles) return polynomialByLoop(coefficients.ptr, coefficients.len - 1, x);
            var sum = coefficients[coefficients.len - 1];
            inline for (2..coefficients.len + 1) |i| sum = @mulAdd(T, sum, x, coefficients[coefficients.len - i]);
            return sum;
        }

        /// For where each step is a hundred instructions. The optimiser cannot unroll what it does not inline.
        noinline fn polynomialByLoop(coefficients: [*]const T, degree: u32, x: T) T {
            var sum = coefficients[degree];
            var left = degree;
            while (left != 0) : (left -= 1) sum = @mulAdd(T, sum, x, coefficients[left - 1]);
            return sum;
        }
    };
}
