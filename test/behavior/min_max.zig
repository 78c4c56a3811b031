//! `@min` and `@max`, and how they narrow their result type.

const std = @import("std");
const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "@min and @max respect signedness" {
    try both(struct {
        pub fn run() !void {
            try expect(@min(rt(i8, -1), rt(i8, 1)) == -1);
            try expect(@max(rt(u8, 255), rt(u8, 1)) == 255);
        }
    });
}

test "@min and @max take any number of operands" {
    try both(struct {
        pub fn run() !void {
            const a = rt(i32, 4);
            const b = rt(i32, -9);
            try expect(@min(a, 7, b, 0) == -9);
            try expect(@max(a, 7, b, 0) == 7);
        }
    });
}

test "@min with a known bound narrows the type" {
    try both(struct {
        pub fn run() !void {
            const n = @min(rt(u64, 1000), 100);
            try expect(@TypeOf(n) == u7);
            try expect(n == 100);
        }
    });
}

test "@max with zero makes the type unsigned" {
    const n = @max(rt(i16, -5), 0);
    try expect(@TypeOf(n) == u15);
    try expect(n == 0);
}

test "@min of two widths has the narrower and @max the wider" {
    try expect(@TypeOf(@min(rt(u8, 1), rt(u32, 2))) == u8);
    try expect(@TypeOf(@max(rt(u8, 1), rt(u32, 2))) == u32);
}

test "operands need no peer type" {
    try both(struct {
        pub fn run() !void {
            try expect(@min(rt(u32, 0xffff_ffff), rt(i32, -1)) == -1);
            try expect(@max(rt(u32, 0xffff_ffff), rt(i32, -1)) == 0xffff_ffff);
        }
    });
}

test "clamping narrows from both sides" {
    const byte: u8 = @min(@max(rt(i32, 300), 0), 255);
    try expect(byte == 255);
}

test "literals alone give a literal" {
    try expect(@TypeOf(@min(3, 1 << 90)) == comptime_int);
    try expect(@max(3, 1 << 90) == 1 << 90);
    try expect(@min(1.5, 2) == 1.5);
}

test "a NaN operand is ignored" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ f16, f32, f64, f80, f128 }) |F| {
                const nan = rt(F, std.math.nan(F));
                try expect(@min(nan, rt(F, 2)) == 2);
                try expect(@max(rt(F, -2), nan) == -2);
            }
        }
    });
}

test "wide integers are compared whole" {
    try both(struct {
        pub fn run() !void {
            try expect(@max(rt(i140, 1 << 130), rt(i140, (1 << 130) - 1)) == 1 << 130);
            try expect(@min(rt(i140, -1 << 130), rt(i140, 0)) == -1 << 130);
        }
    });
}

test "vectors are compared lane by lane" {
    try both(struct {
        pub fn run() !void {
            const a = rt(@Vector(3, i16), .{ 1, -5, 9 });
            const b = rt(@Vector(3, i16), .{ 2, -6, 9 });
            try expectItems(@min(a, b), .{ 1, -6, 9 });
            try expectItems(@max(a, b), .{ 2, -5, 9 });
        }
    });
}

test "a known vector narrows the lanes by its largest item" {
    const v = @min(rt(@Vector(2, u32), .{ 50, 50 }), @Vector(2, u32){ 3, 12 });
    try expect(@TypeOf(v) == @Vector(2, u4));
    try expectItems(v, .{ 3, 12 });
}
