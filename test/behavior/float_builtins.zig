//! The mathematical builtins.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

const float_types = .{ f16, f32, f64, f80, f128 };

/// The tolerance is loose enough for f16 and for the approximate instructions of GPUs.
fn near(actual: anytype, expected: @TypeOf(actual)) bool {
    return @abs(actual - expected) < 0.004;
}

test "@sqrt of a square is exact" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(@sqrt(rt(F, 42.25)) == 6.5);
        }
    });
}

test "@sqrt of a negative number is NaN" {
    try both(struct {
        pub fn run() !void {
            const root = @sqrt(rt(f32, -1));
            try expect(root != root);
        }
    });
}

test "@sin takes radians" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(near(@sin(rt(F, 0.5)), 0.479426));
        }
    });
}

test "@cos takes radians" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(near(@cos(rt(F, 2)), -0.416147));
        }
    });
}

test "@tan takes radians" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(near(@tan(rt(F, -0.75)), -0.931596));
        }
    });
}

test "@exp raises e" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(near(@exp(rt(F, 0.5)), 1.648721));
        }
    });
}

test "@exp2 raises two" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(near(@exp2(rt(F, -1.5)), 0.353553));
        }
    });
}

test "@log is the natural logarithm" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(near(@log(rt(F, 5)), 1.609438));
        }
    });
}

test "@log2 has base two" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(near(@log2(rt(F, 0.125)), -3));
        }
    });
}

test "@log10 has base ten" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(near(@log10(rt(F, 50)), 1.698970));
        }
    });
}

test "@floor rounds down" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(@floor(rt(F, -2.25)) == -3 and @floor(rt(F, 2.75)) == 2);
        }
    });
}

test "@ceil rounds up" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(@ceil(rt(F, -2.75)) == -2 and @ceil(rt(F, 2.25)) == 3);
        }
    });
}

test "@trunc rounds toward zero" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(@trunc(rt(F, -2.75)) == -2 and @trunc(rt(F, 2.75)) == 2);
        }
    });
}

test "@round takes a tie away from zero" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(@round(rt(F, -0.5)) == -1 and @round(rt(F, 2.5)) == 3);
        }
    });
}

test "@round is not floor of the value plus a half" {
    try both(struct {
        pub fn run() !void {
            try expect(@round(rt(f32, 0x1.fffffep-2)) == 0);
            try expect(@round(rt(f32, 0x1p23 + 1.0)) == 0x1p23 + 1.0);
        }
    });
}

test "rounding to zero keeps the sign" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u32, @bitCast(@ceil(rt(f32, -0.5)))) == 1 << 31);
        }
    });
}

test "@abs clears the sign, even of zero" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(@abs(rt(F, -1.5)) == 1.5);
            try expect(@as(u64, @bitCast(@abs(rt(f64, -0.0)))) == 0);
        }
    });
}

test "@mulAdd multiplies its first two operands" {
    try both(struct {
        pub fn run() !void {
            inline for (float_types) |F| try expect(@mulAdd(F, rt(F, 1.5), rt(F, -4), rt(F, 0.25)) == -5.75);
        }
    });
}

test "@mulAdd rounds once" {
    try both(struct {
        pub fn run() !void {
            const a = rt(f32, 1 + 0x1p-13);
            try expect(@mulAdd(f32, a, a, -(1 + 0x1p-12)) == 0x1p-26);
        }
    });
}

test "float builtins pass their result type inward" {
    try both(struct {
        pub fn run() !void {
            const root: f32 = @sqrt(@floatFromInt(rt(u32, 81)));
            const whole: f64 = @floor(@floatCast(rt(f32, 1.5)));
            try expect(root == 9 and whole == 1);
        }
    });
}

test "float builtins keep comptime_float" {
    try expect(@TypeOf(@sqrt(2.25)) == comptime_float);
    try expect(@sqrt(2.25) == 1.5);
    try expect(@floor(-0.5) == -1);
    try expect(@abs(-3.5) == 3.5);
    try expect(near(@sin(0.5), 0.479426));
}

test "float builtins act on each lane" {
    try both(struct {
        pub fn run() !void {
            const v = rt(@Vector(3, f32), .{ 2.25, 16, 0.25 });
            try expectItems(@sqrt(v), .{ 1.5, 4, 0.5 });
            try expectItems(@ceil(v), .{ 3, 16, 1 });
            try expectItems(@mulAdd(@Vector(3, f32), v, @splat(4), v), .{ 11.25, 80, 1.25 });
            try expect(near(@log2(v)[2], -2));
        }
    });
}
