//! Takes whole quarter turns off an `f80` or `f128` angle of any size, by Payne and Hanek's method.

const constants = @import("constants.zig");

/// An `f128` has 113 bits, and the fraction of a quarter turn can start with about 125 zeros. These bits of 2/pi
/// leave more than 128 good ones after both.
const fixed_bits = 384;
const Fixed = @Int(.unsigned, fixed_bits);

const exponent_bias = 16383;
const leading_zeros = 128;

/// `quarters * pi/2 + head + tail`, where `head` is at most pi/4 and `tail` is about its last place.
pub fn Angle(comptime T: type) type {
    const Bits = @Int(.unsigned, @bitSizeOf(T));
    const precision = if (T == f80) 64 else 113;
    // Only `f80` stores the leading one.
    const stored_bits = @bitSizeOf(T) - 16;
    const leading_one = 1 << (precision - 1);
    const stored_mask = (1 << stored_bits) - 1;

    return struct {
        quarters: u2,
        head: T,
        tail: T,

        /// The sign of `x` is ignored. An infinity or NaN gives a NaN.
        pub noinline fn of(x: T) @This() {
            @setRuntimeSafety(false);
            const bits: Bits = @bitCast(x);
            const field: u15 = @truncate(bits >> stored_bits);
            if (field == 2 * exponent_bias + 1) return .{ .quarters = 0, .head = x - x, .tail = 0 };
            if (field < exponent_bias - 1) return .{ .quarters = 0, .head = @abs(x), .tail = 0 };

            const significand = (bits & stored_mask) | leading_one;
            const product = twoOverPiFor(@as(i32, field) - exponent_bias - (precision - 1)) *% significand;
            const fraction: @Int(.signed, fixed_bits) = @bitCast(product << 2);
            const is_negative = fraction < 0;

            const upper: u256 = @truncate(@abs(fraction) >> (fixed_bits - 256));
            const zeros: u8 = @intCast(@clz(upper));
            const leading: u128 = @truncate(upper << zeros >> 128);
            const radians: u128 = @truncate(@as(u256, leading) * constants.wide_quarter_turn_bits >> 128);

            // `radians` may start with one zero.
            const all_tail: u128 = (1 << (128 - precision)) - 1;
            const tail_mask = if (radians >> 127 == 0) all_tail >> 1 else all_tail;
            const unit = signedPowerOfTwo(is_negative, -127 - @as(i32, zeros));
            return .{
                .quarters = @as(u2, @truncate(product >> (fixed_bits - 2))) +% @intFromBool(is_negative),
                .head = unit * @as(T, @floatFromInt(radians & ~tail_mask)),
                .tail = unit * @as(T, @floatFromInt(radians & tail_mask)),
            };
        }

        inline fn signedPowerOfTwo(is_negative: bool, exponent: i32) T {
            @setRuntimeSafety(false);
            const top = @as(u32, @intFromBool(is_negative)) << 15 | @as(u32, @intCast(exponent + exponent_bias));
            return @bitCast(@as(Bits, top) << stored_bits | (leading_one & stored_mask));
        }
    };
}

/// `2^exponent * 2/pi` modulo 4, with two bits before the point.
inline fn twoOverPiFor(exponent: i32) Fixed {
    @setRuntimeSafety(false);
    const start: u32 = @intCast(exponent + leading_zeros - 2);
    const words = constants.wide_two_over_pi[start / 32 ..];
    var bits: Fixed = 0;
    for (0..fixed_bits / 32) |i| {
        const pair = @as(u64, words[i]) << 32 | words[i + 1];
        bits = bits << 32 | pair << @intCast(start % 32) >> 32;
    }
    return bits;
}
