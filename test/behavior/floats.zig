//! Float operators, special values and conversions, at every width.

const std = @import("std");
const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const rt = support.rt;

const float_types = .{ f16, f32, f64, f80, f128 };
const inf = std.math.inf;
const nan = std.math.nan;

fn signBit(f: anytype) bool {
    return @as(@Int(.signed, @bitSizeOf(@TypeOf(f))), @bitCast(f)) < 0;
}

test "the four operators are exact on short binary fractions" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| {
                const a = rt(F, 6.75);
                const b = rt(F, -1.5);
                try expect(a + b == 5.25 and a - b == 8.25);
                try expect(a * b == -10.125 and a / b == -4.5);
            }
        }
    });
}

test "each width rounds to its own precision" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types, .{ 0x1p-10, 0x1p-23, 0x1p-52, 0x1p-63, 0x1p-112 }) |F, epsilon| {
                try expect(rt(F, 1) + rt(F, epsilon) > 1);
                try expect(rt(F, 1) + rt(F, epsilon / 2.0) == 1);
            }
        }
    });
}

test "f16 rounds after every operation" {
    try both(struct {
        pub fn run() !void {
            const big = rt(f16, 2048);
            const one = rt(f16, 1);
            try expect(big + one + one == 2048);
        }
    });
}

test "negative numbers are ordered by value" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| {
                const low = rt(F, -3);
                const high = rt(F, -2);
                try expect(low < high and low <= high and high > low and high >= low and low != high);
            }
        }
    });
}

test "NaN is unordered and unequal to itself" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| {
                const n = rt(F, nan(F));
                try expect(n != n);
                try expect(!(n == n or n < 1 or n <= 1 or n > 1 or n >= 1));
            }
        }
    });
}

test "the two zeros are equal but keep their signs" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| {
                const minus = -rt(F, 0);
                try expect(minus == 0);
                try expect(signBit(minus));
                try expect(!signBit(-minus));
            }
        }
    });
}

test "adding a known zero turns negative zero positive" {
    try both(struct {
        pub fn run() !void {
            try expect(!signBit(rt(f32, -0.0) + 0.0));
            try expect(signBit(rt(f32, -0.0) - 0.0));
        }
    });
}

test "multiplying by a known zero keeps NaN and the sign" {
    try both(struct {
        pub fn run() !void {
            const product = rt(f64, inf(f64)) * 0.0;
            try expect(product != product);
            try expect(signBit(rt(f64, -4) * 0.0));
        }
    });
}

test "overflow gives infinity" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(f16, 60000) * 2 == inf(f16));
            try expect(rt(f32, -0x1p127) * 2 == -inf(f32));
        }
    });
}

test "division by zero gives a signed infinity" {
    try expect(rt(f32, 1) / rt(f32, 0) == inf(f32));
    try expect(rt(f64, 1) / rt(f64, -0.0) == -inf(f64));
}

test "infinity minus infinity is NaN" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| {
                const gap = rt(F, inf(F)) - rt(F, inf(F));
                try expect(gap != gap);
            }
        }
    });
}

test "subnormal numbers are not flushed" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(f64, 0x1p-1022) / 4 == 0x1p-1024);
            try expect(@as(u16, @bitCast(rt(f16, 0x1p-23) / 2)) == 1);
        }
    });
}

test "negation flips the sign of NaN" {
    try both(struct {
        pub fn run() !void {
            const n = rt(f32, nan(f32));
            try expect(signBit(n) != signBit(-n));
        }
    });
}

test "widening is exact" {
    try both(struct {
        pub fn run() !void {
            const third: f64 = rt(f16, 0x1.554p-2);
            try expect(third == 0x1.554p-2);
            try expect(@as(f128, rt(f80, 1 + 0x1p-63)) == 1 + 0x1p-63);
        }
    });
}

test "@floatCast converts between every pair of widths" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |From| {
                inline for (float_types) |To| try expect(@as(To, @floatCast(rt(From, -12.375))) == -12.375);
            }
        }
    });
}

test "@floatCast rounds a tie to even" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(f32, @floatCast(rt(f64, 1 + 0x1p-24))) == 1);
            try expect(@as(f32, @floatCast(rt(f64, 1 + 0x3p-24))) == 1 + 0x1p-22);
        }
    });
}

test "@floatCast from f64 to f16 rounds once" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(f16, @floatCast(rt(f64, 1 + 0x1p-11 + 0x1p-40))) == 1 + 0x1p-10);
        }
    });
}

test "@floatCast overflows to infinity and underflows to zero" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(f16, @floatCast(rt(f32, 1e9))) == inf(f16));
            try expect(@as(f32, @floatCast(rt(f64, 1e-99))) == 0);
        }
    });
}

test "the rounding divisions work on floats" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| {
                const n = rt(F, -7.5);
                const d = rt(F, 2);
                try expect(@divTrunc(n, d) == -3);
                try expect(@divFloor(n, d) == -4);
                try expect(@divCeil(n, d) == -3);
                try expect(@divExact(n, 2.5) == -3);
            }
        }
    });
}

test "@rem and @mod of floats differ for a negative dividend" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| {
                try expect(@rem(rt(F, -7.5), rt(F, 2)) == -1.5);
                try expect(@mod(rt(F, -7.5), rt(F, 2)) == 0.5);
            }
        }
    });
}

test "comptime_float has the precision of f128" {
    try expect(1.0 + 0x1p-112 != 1.0);
    try expect(1.0 + 0x1p-114 == 1.0);
}

test "a known float compares exactly with a known integer" {
    try expect(@as(f32, 0x1p24) < (1 << 24) + 1);
    try expect(2.5 > 2 and 2.5 < 3 and 3.0 == 3);
}

test "a float compares with a run-time integer" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(f32, 2.5) > rt(i16, 2));
            try expect(rt(u8, 3) == rt(f64, 3));
        }
    });
}

test "optimized float mode keeps exact results" {
    try both(struct {
        pub fn run() !void {
            @setFloatMode(.optimized);
            try expect(rt(f32, 1.5) * rt(f32, 4) + rt(f32, 2) == 8);
        }
    });
}

test "c_longdouble computes like any float" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(c_longdouble, 1.25) * 4 == 5);
            try expect(@as(f32, @floatCast(rt(c_longdouble, 0.5))) == 0.5);
        }
    });
}

test "a choice between a zero and what is compared with zero keeps the sign" {
    const Check = struct {
        fn holds(comptime op: std.math.CompareOperator, a: anytype, b: @TypeOf(a)) bool {
            return switch (op) {
                .lt => a < b,
                .lte => a <= b,
                .eq => a == b,
                .gte => a >= b,
                .gt => a > b,
                .neq => a != b,
            };
        }

        fn choice(comptime From: type, comptime To: type, comptime op: std.math.CompareOperator, comptime zero: To) !void {
            const other: From = comptime @floatCast(-zero);
            const is_met = comptime holds(op, other, 0);
            const a = rt(From, other);
            const b: To = @floatCast(rt(From, other));
            const c: To = @floatCast(rt(From, other));
            const d: To = @floatCast(rt(From, other));
            const choices = [_]To{
                if (holds(op, a, 0)) zero else @floatCast(a),
                if (holds(op, b, 0)) zero else b,
                if (!holds(op, c, 0)) c else zero,
                -if (!holds(op, d, 0)) zero else d,
            };
            for (choices) |chosen| try expect(signBit(rt(To, chosen)) == (signBit(zero) == is_met));
        }
    };
    inline for (.{ .{ f16, f16 }, .{ f16, f64 }, .{ f32, f32 }, .{ f32, f64 }, .{ f64, f32 } }) |types| {
        inline for (.{ .lt, .lte, .eq, .gte, .gt, .neq }) |op| {
            try Check.choice(types[0], types[1], op, 0.0);
            try Check.choice(types[0], types[1], op, -0.0);
        }
    }
}
