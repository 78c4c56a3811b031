//! Explicit conversions between integers, floats and bools.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const rt = support.rt;

test "@intCast narrows a value that fits" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u3, @intCast(rt(u64, 7))) == 7);
            try expect(@as(i4, @intCast(rt(i128, -8))) == -8);
        }
    });
}

test "@intCast changes signedness in either direction" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u8, @intCast(rt(i32, 255))) == 255);
            try expect(@as(i8, @intCast(rt(u8, 127))) == 127);
            try expect(@as(u200, @intCast(rt(i8, 5))) == 5);
        }
    });
}

test "@intCast to u0 gives zero" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u0, @intCast(rt(u32, 0))) == 0);
        }
    });
}

test "@truncate keeps the low bits" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u4, @truncate(rt(u32, 0xabcd))) == 0xd);
            try expect(@as(u70, @truncate(rt(u200, (1 << 150) + (1 << 69)))) == 1 << 69);
        }
    });
}

test "a signed @truncate takes its sign from the new top bit" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(i4, @truncate(rt(i32, 0x7c))) == -4);
            try expect(@as(i4, @truncate(rt(i32, -15))) == 1);
        }
    });
}

test "@truncate accepts a comptime_int of either sign" {
    try expect(@as(u8, @truncate(-2)) == 254);
    try expect(@as(i8, @truncate(0x1_0000_0000_0000_0080)) == -128);
}

test "casts look through optional and error union result types" {
    try both(struct {
        pub fn run() !void {
            const a: ?u8 = @intCast(rt(u32, 9));
            const b: anyerror!?u8 = @truncate(rt(u32, 0x109));
            try expect(a == 9);
            try expect(try b == 9);
        }
    });
}

test "@intFromBool gives a u1" {
    try both(struct {
        pub fn run() !void {
            const bit = @intFromBool(rt(bool, true));
            try expect(@TypeOf(bit) == u1);
            try expect(bit == 1);
            try expect(@intFromBool(rt(bool, false)) == 0);
        }
    });
}

test "@floatFromInt respects signedness" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(f64, @floatFromInt(rt(u32, 0xffff_ffff))) == 4294967295.0);
            try expect(@as(f32, @floatFromInt(rt(i5, -16))) == -16.0);
            try expect(@as(f64, @floatFromInt(rt(u64, 1 << 63))) == 0x1p63);
        }
    });
}

test "@floatFromInt rounds a tie to even" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(f32, @floatFromInt(rt(u32, (1 << 24) + 1))) == 0x1p24);
            try expect(@as(f32, @floatFromInt(rt(u32, (1 << 24) + 3))) == 0x1p24 + 4.0);
        }
    });
}

test "@floatFromInt takes wide integers" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(f32, @floatFromInt(rt(i128, -1 << 100))) == -0x1p100);
            try expect(@as(f64, @floatFromInt(rt(u256, 3 << 200))) == 0x3p200);
        }
    });
}

test "@intFromFloat drops the fraction" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(i32, @intFromFloat(rt(f32, -2.9))) == -2);
            try expect(@as(u8, @intFromFloat(rt(f64, 255.9))) == 255);
            try expect(@as(u8, @intFromFloat(rt(f32, -0.75))) == 0);
        }
    });
}

test "@trunc converts when its result type is an integer" {
    try both(struct {
        pub fn run() !void {
            const n: i16 = @trunc(rt(f32, -7.8));
            try expect(n == -7);
        }
    });
}

test "@floor and @ceil convert when their result type is an integer" {
    try both(struct {
        pub fn run() !void {
            const f = rt(f64, -7.25);
            const low: i8 = @floor(f);
            const high: i8 = @ceil(f);
            try expect(low == -8 and high == -7);
        }
    });
}

test "@round converts a tie away from zero" {
    try both(struct {
        pub fn run() !void {
            const up: u8 = @round(rt(f32, 2.5));
            const down: i8 = @round(rt(f32, -2.5));
            try expect(up == 3 and down == -3);
        }
    });
}

test "a float converts to the top half of u64" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u64, @trunc(rt(f64, 0x1.8p63))) == 3 << 62);
        }
    });
}

test "a float converts to a wide integer" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(i128, @trunc(rt(f64, -0x1.8p100))) == -(3 << 99));
            try expect(@as(u200, @trunc(rt(f64, 0x1p190))) == 1 << 190);
        }
    });
}

test "every float width converts to and from integers" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ f16, f32, f64, f80, f128 }) |F| {
                const f: F = @floatFromInt(rt(i32, -1001));
                try expect(@as(i64, @trunc(f / 2)) == -500);
            }
        }
    });
}

test "literals convert between comptime_int and comptime_float" {
    const n: comptime_int = @floor(1e20);
    const f: comptime_float = @floatFromInt(7);
    try expect(n == 100_000_000_000_000_000_000);
    try expect(f / 2.0 == 3.5);
}
