//! Whole quarter turns are taken off the argument, and the sine and cosine of the rest are polynomials.

const constants = @import("constants.zig");
const Format = @import("format.zig").Format;

pub fn sin(x: anytype) @TypeOf(x) {
    const F = Format(@TypeOf(x));
    return F.flipSign(Angle(@TypeOf(x)).of(@abs(x)).sine(0), F.bitsOf(x));
}

pub fn cos(x: anytype) @TypeOf(x) {
    return Angle(@TypeOf(x)).of(@abs(x)).sine(1);
}

pub fn tan(x: anytype) @TypeOf(x) {
    const F = Format(@TypeOf(x));
    const angle = Angle(@TypeOf(x)).of(@abs(x));
    const rise = angle.restSine();
    const run = angle.restCosine();
    const is_odd = angle.quarters & 1 != 0;
    return F.flipSign((if (is_odd) -run else rise) / (if (is_odd) rise else run), F.bitsOf(x));
}

/// `quarters * pi/2 + head + tail`, where `head` is at most about pi/4 and `tail` is much smaller.
fn Angle(comptime T: type) type {
    const F = Format(T);
    return struct {
        /// Only the low two bits count.
        quarters: u32,
        head: T,
        tail: T,

        /// `x` is not negative.
        inline fn of(x: T) @This() {
            if (x > F.tables.turn_limit and x < F.infinity) {
                @branchHint(.unlikely);
                return ofLarge(x);
            }
            return ofSmall(x);
        }

        /// Cody and Waite's method: pi/2 is subtracted in parts whose products are exact.
        /// An infinity or NaN gives a NaN.
        inline fn ofSmall(x: T) @This() {
            const parts = F.tables.quarter_turn;
            const turns = F.nearest(x, 1 / (parts[0] + parts[1] + parts[2]));
            // While the parts are no finer than `x` itself, the differences are exact too.
            const exact_parts = if (T == f32) 2 else 1;
            var head = x;
            var tail: T = -0.0;
            inline for (parts[0 .. parts.len - 1], 1..) |part, count| {
                const before = head;
                head = @mulAdd(T, turns.float, -part, before);
                if (count > exact_parts) tail += @mulAdd(T, turns.float, -part, before - head);
            }
            tail = @mulAdd(T, turns.float, -parts[parts.len - 1], tail);
            return .{ .quarters = @bitCast(turns.int), .head = head, .tail = tail };
        }

        /// Payne and Hanek's method: `x` is multiplied, in integers, by just those bits of 2/pi that decide
        /// the quadrant and the fraction of a quarter turn.
        fn ofLarge(x: T) @This() {
            @setRuntimeSafety(false);
            const parts = F.unpack(x);
            const product = twoOverPiFor(parts.exponent) *% parts.significand;
            const fraction: @Int(.signed, fixed_bits) = @bitCast(product << 2);
            const is_negative = fraction < 0;

            // Shifting all of `fraction` by a run-time amount would go through memory.
            const upper: Double = @truncate(@abs(fraction) >> F.width);
            const zeros = @clz(@as(F.Bits, @truncate(upper >> F.width)));
            const leading: F.Bits = @truncate(upper << zeros >> F.width);
            const wide = @as(Double, leading) * (constants.quarter_turn_bits >> (64 - F.width));
            const radians: F.Bits = @truncate(wide >> F.width);

            const tail_mask = (1 << (F.width - F.precision)) - 1;
            const size = F.powerOfTwo(1 - F.width - @as(i32, zeros));
            const unit = if (is_negative) -size else size;
            return .{
                .quarters = @as(u32, @truncate(product >> (fixed_bits - 2))) + @intFromBool(is_negative),
                .head = unit * @as(T, @floatFromInt(radians & ~@as(F.Bits, tail_mask))),
                .tail = unit * @as(T, @floatFromInt(@as(u32, @truncate(radians & tail_mask)))),
            };
        }

        /// Enough for the float that is nearest to a multiple of pi/2, whose fraction starts with 29 zeros
        /// in `f32` and 61 in `f64`.
        const fixed_bits = 3 * F.width;
        const Double = @Int(.unsigned, 2 * F.width);

        /// `2^exponent * 2/pi` modulo 4, with two bits before the point.
        inline fn twoOverPiFor(exponent: i32) @Int(.unsigned, fixed_bits) {
            @setRuntimeSafety(false);
            const start: u32 = @intCast(exponent + 64 - 2);
            const words = constants.two_over_pi[start / 32 ..];
            var bits: @Int(.unsigned, fixed_bits) = 0;
            inline for (0..fixed_bits / 32) |i| {
                const pair = @as(u64, words[i]) << 32 | words[i + 1];
                bits = bits << 32 | pair << @intCast(start % 32) >> 32;
            }
            return bits;
        }

        inline fn restSine(angle: @This()) T {
            const square = angle.head * angle.head;
            const series = F.polynomial(&F.tables.sin, square);
            return angle.head + @mulAdd(T, angle.head * square, series, angle.tail);
        }

        inline fn restCosine(angle: @This()) T {
            const square = angle.head * angle.head;
            const series = @mulAdd(T, square, F.polynomial(&F.tables.cos, square), -0.5);
            return 1 + @mulAdd(T, square, series, -angle.head * angle.tail);
        }

        /// Of the angle plus some more quarter turns.
        inline fn sine(angle: @This(), comptime more: u32) T {
            const quarters = angle.quarters +% more;
            // Neighbouring items rarely share a quadrant, so a branch would save nothing.
            const rise = angle.restSine();
            const run = angle.restCosine();
            return F.flipSign(if (quarters & 1 == 0) rise else run, @as(F.Bits, quarters) << (F.width - 2));
        }
    };
}
