//! `@bitCast`, which works on logical bits with element zero lowest.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "signed and unsigned integers share two's complement bits" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u5, @bitCast(rt(i5, -2))) == 30);
            try expect(@as(i32, @as(i5, @bitCast(rt(u5, 16)))) == -16);
            try expect(@as(i130, @bitCast(rt(u130, (1 << 130) - 1))) == -1);
        }
    });
}

test "floats have their IEEE encodings" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ f16, f32, f64, f128 }, .{ 0xbe00, 0xbfc << 20, 0xbff8 << 48, 0xbfff8 << 108 }) |F, bits| {
                const Bits = @Int(.unsigned, @bitSizeOf(F));
                try expect(@as(Bits, @bitCast(rt(F, -1.5))) == bits);
                try expect(@as(F, @bitCast(rt(Bits, bits))) == -1.5);
            }
        }
    });
}

test "f80 has an explicit integer bit" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u80, @bitCast(rt(f80, 2))) == 0x4000_8000_0000_0000_0000);
        }
    });
}

test "a NaN keeps its payload" {
    try both(struct {
        pub fn run() !void {
            const f: f32 = @bitCast(rt(u32, 0x7fc1_2345));
            try expect(@as(u32, @bitCast(f)) == 0x7fc1_2345);
        }
    });
}

test "a bool is one bit" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u1, @bitCast(rt(bool, true))) == 1);
            try expect(!@as(bool, @bitCast(rt(u1, 0))));
        }
    });
}

test "element zero is lowest on every target" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u32, @bitCast(rt([4]u8, .{ 0x11, 0x22, 0x33, 0x44 }))) == 0x44332211);
            try expectItems(@as([2]u16, @bitCast(rt(u32, 0xaaaa_5555))), .{ 0x5555, 0xaaaa });
        }
    });
}

test "array elements contribute no padding" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u15, @bitCast(rt([3]u5, .{ 1, 2, 31 }))) == 0b11111_00010_00001);
            try expectItems(@as([2]u24, @bitCast(rt(u48, 0x123456_abcdef))), .{ 0xabcdef, 0x123456 });
        }
    });
}

test "negative elements do not spill into their neighbours" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u8, @bitCast(rt([2]i4, .{ -1, 2 }))) == 0x2f);
            try expectItems(@as([2]i4, @bitCast(rt(u8, 0x87))), .{ 7, -8 });
        }
    });
}

test "arrays regroup across element boundaries" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@as([2]u12, @bitCast(rt([3]u8, .{ 0x21, 0x43, 0x65 }))), .{ 0x321, 0x654 });
        }
    });
}

test "nested arrays are flattened in order" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u16, @bitCast(rt([2][2]u4, .{ .{ 1, 2 }, .{ 3, 4 } }))) == 0x4321);
        }
    });
}

test "a sentinel counts as an element" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u24, @bitCast(rt([2:0xee]u8, .{ 1, 2 }))) == 0xee0201);
        }
    });
}

test "an array of bools is a bit mask" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u3, @bitCast(rt([3]bool, .{ true, true, false }))) == 0b011);
        }
    });
}

test "a vector of bools is a bit mask" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(u5, @bitCast(rt(@Vector(5, bool), .{ false, true, false, false, true }))) == 0b10010);
            try expectItems(@as(@Vector(3, bool), @bitCast(rt(u3, 0b100))), .{ false, false, true });
        }
    });
}

test "vectors regroup like arrays" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@as(@Vector(4, u8), @bitCast(rt(@Vector(2, u16), .{ 0x0201, 0x0403 }))), .{ 1, 2, 3, 4 });
            try expectItems(@as([2]u9, @bitCast(rt(@Vector(3, u6), .{ 63, 0, 1 }))), .{ 63, 8 });
        }
    });
}

test "float lanes cast to integer lanes" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@as(@Vector(2, u32), @bitCast(rt(@Vector(2, f32), .{ 1, -0.0 }))), .{ 0x3f80_0000, 1 << 31 });
        }
    });
}

test "an enum with a written tag type casts both ways" {
    try both(struct {
        pub fn run() !void {
            const Level = enum(u8) { low = 3, high = 200 };
            try expect(@as(i8, @bitCast(rt(Level, .high))) == -56);
            try expect(@as(Level, @bitCast(rt(u8, 3))) == .low);
        }
    });
}

test "packed structs cast to each other" {
    try both(struct {
        pub fn run() !void {
            const Halves = packed struct { low: u4, high: u4 };
            const Split = packed struct { flag: bool, rest: u7 };
            const split: Split = @bitCast(rt(Halves, .{ .low = 5, .high = 1 }));
            try expect(split.flag and split.rest == 10);
        }
    });
}

test "an array of packed structs is tightly packed" {
    try both(struct {
        pub fn run() !void {
            const Cell = packed struct { on: bool, level: u2 };
            const cells: [2]Cell = @bitCast(rt(u6, 0b110_011));
            try expect(cells[0].on and cells[0].level == 1);
            try expect(!cells[1].on and cells[1].level == 3);
        }
    });
}

test "a wide integer splits into limbs" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@as([3]u64, @bitCast(rt(u192, (7 << 128) + (8 << 64) + 9))), .{ 9, 8, 7 });
        }
    });
}
