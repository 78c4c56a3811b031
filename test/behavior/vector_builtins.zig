//! Builtins that build, rearrange, reduce and convert vectors.

const std = @import("std");
const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "@splat takes its length and lane type from the result type" {
    try both(struct {
        pub fn run() !void {
            const v: @Vector(3, u8) = @splat(@intCast(rt(u32, 9)));
            try expectItems(v, .{ 9, 9, 9 });
        }
    });
}

test "@splat looks through an optional result type" {
    try both(struct {
        pub fn run() !void {
            const v: ?@Vector(2, bool) = @splat(rt(bool, true));
            try expectItems(v.?, .{ true, true });
        }
    });
}

test "@select takes the first vector where the mask is true" {
    try both(struct {
        pub fn run() !void {
            const mask = rt(@Vector(3, bool), .{ true, false, true });
            try expectItems(@select(u8, mask, @Vector(3, u8){ 1, 2, 3 }, rt(@Vector(3, u8), .{ 7, 8, 9 })), .{ 1, 8, 3 });
        }
    });
}

test "@shuffle takes negative indices from the second vector" {
    try both(struct {
        pub fn run() !void {
            const a = rt(@Vector(2, u8), .{ 10, 11 });
            const b = rt(@Vector(2, u8), .{ 20, 21 });
            try expectItems(@shuffle(u8, a, b, [_]i32{ 1, -1, 0, -2 }), .{ 11, 20, 10, 21 });
        }
    });
}

test "@shuffle accepts vectors of different lengths" {
    try both(struct {
        pub fn run() !void {
            const a = rt(@Vector(1, f32), .{0.5});
            const b = rt(@Vector(5, f32), .{ 1, 2, 3, 4, 5 });
            try expectItems(@shuffle(f32, a, b, [_]i32{ -5, 0 }), .{ 5, 0.5 });
        }
    });
}

test "@shuffle accepts undefined for an unused vector or lane" {
    try both(struct {
        pub fn run() !void {
            const v = @shuffle(bool, rt(@Vector(2, bool), .{ true, false }), undefined, [_]i32{ 1, undefined, 0 });
            try expect(!v[0] and v[2]);
        }
    });
}

test "@reduce adds and multiplies integers" {
    try both(struct {
        pub fn run() !void {
            const v = rt(@Vector(5, i32), .{ 1, -2, 3, 4, 5 });
            try expect(@reduce(.Add, v) == 11 and @reduce(.Mul, v) == -120);
        }
    });
}

test "an integer @reduce wraps" {
    try both(struct {
        pub fn run() !void {
            const v = rt(@Vector(2, u8), .{ 200, 100 });
            try expect(@reduce(.Add, v) == 44 and @reduce(.Mul, v) == 32);
        }
    });
}

test "@reduce finds extremes with the right signedness" {
    try both(struct {
        pub fn run() !void {
            try expect(@reduce(.Min, rt(@Vector(3, i8), .{ 1, -1, 0 })) == -1);
            try expect(@reduce(.Max, rt(@Vector(3, u8), .{ 1, 255, 0 })) == 255);
        }
    });
}

test "@reduce combines bits" {
    try both(struct {
        pub fn run() !void {
            const v = rt(@Vector(3, u4), .{ 0b0111, 0b0110, 0b1100 });
            try expect(@reduce(.And, v) == 0b0100 and @reduce(.Or, v) == 0b1111 and @reduce(.Xor, v) == 0b1101);
        }
    });
}

test "@reduce combines bools" {
    try both(struct {
        pub fn run() !void {
            const v = rt(@Vector(3, bool), .{ true, false, true });
            try expect(!@reduce(.And, v) and @reduce(.Or, v) and !@reduce(.Xor, v));
        }
    });
}

test "a float @reduce adds from the first lane to the last" {
    try both(struct {
        pub fn run() !void {
            try expect(@reduce(.Add, rt(@Vector(4, f32), .{ 0x1p24, 1, 1, -0x1p24 })) == 0);
        }
    });
}

test "a float @reduce to an extreme ignores NaN" {
    try both(struct {
        pub fn run() !void {
            const v = rt(@Vector(3, f32), .{ 2, std.math.nan(f32), -1 });
            try expect(@reduce(.Min, v) == -1 and @reduce(.Max, v) == 2);
        }
    });
}

test "integer casts act on each lane" {
    try both(struct {
        pub fn run() !void {
            const v = rt(@Vector(2, u32), .{ 0x1ff, 7 });
            try expectItems(@as(@Vector(2, u8), @truncate(v)), .{ 255, 7 });
            try expectItems(@as(@Vector(2, i16), @intCast(v)), .{ 511, 7 });
        }
    });
}

test "float casts act on each lane" {
    try both(struct {
        pub fn run() !void {
            const v: @Vector(2, f64) = @floatFromInt(rt(@Vector(2, i32), .{ -3, 5 }));
            const half: @Vector(2, f32) = @floatCast(v / @as(@Vector(2, f64), @splat(2)));
            try expectItems(@as(@Vector(2, i8), @floor(half)), .{ -2, 2 });
        }
    });
}

test "@intFromBool acts on each lane" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@intFromBool(rt(@Vector(2, bool), .{ false, true })), .{ 0, 1 });
        }
    });
}

test "bit counts act on each lane" {
    try both(struct {
        pub fn run() !void {
            const v = rt(@Vector(3, u12), .{ 0, 0x0f0, 0x801 });
            try expectItems(@clz(v), .{ 12, 4, 0 });
            try expectItems(@ctz(v), .{ 12, 4, 0 });
            try expectItems(@popCount(v), .{ 0, 4, 2 });
        }
    });
}

test "@byteSwap and @bitReverse keep the order of the lanes" {
    try both(struct {
        pub fn run() !void {
            const v = rt(@Vector(2, u16), .{ 0x0001, 0xff00 });
            try expectItems(@byteSwap(v), .{ 0x0100, 0x00ff });
            try expectItems(@bitReverse(v), .{ 0x8000, 0x00ff });
        }
    });
}

test "@abs of signed lanes gives unsigned lanes" {
    try both(struct {
        pub fn run() !void {
            const v = @abs(rt(@Vector(2, i8), .{ -128, 5 }));
            try expect(@TypeOf(v) == @Vector(2, u8));
            try expectItems(v, .{ 128, 5 });
        }
    });
}

test "addresses convert lane by lane" {
    const ptrs: @Vector(2, *u8) = @ptrFromInt(rt(@Vector(2, usize), .{ 0x10, 0x20 }));
    try expectItems(@intFromPtr(ptrs), .{ 0x10, 0x20 });
}
