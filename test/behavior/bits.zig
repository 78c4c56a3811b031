//! Bitwise operators, shifts and the bit-counting builtins.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const rt = support.rt;

test "and, or and xor act on each bit" {
    try both(struct {
        pub fn run() !void {
            const n = rt(u8, 0b1100_1010);
            try expect(n & 0x0f == 0b1010);
            try expect(n | 0x05 == 0b1100_1111);
            try expect(n ^ 0xff == 0b0011_0101);
        }
    });
}

test "the three bitwise operators share one precedence" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u8, 4) | 1 & 3 == 1);
            try expect(rt(u8, 6) ^ 3 & 1 == 1);
        }
    });
}

test "a shift binds looser than addition and tighter than and" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u8, 1) << 1 + 2 == 8);
            try expect(rt(u8, 12) & 1 << 2 == 4);
        }
    });
}

test "the complement of a signed integer is its negation minus one" {
    try both(struct {
        pub fn run() !void {
            try expect(~rt(i9, 41) == -42);
            try expect(~rt(i70, -1) == 0);
        }
    });
}

test "comptime_int behaves as endless two's complement" {
    try expect(-1 & (1 << 100) == 1 << 100);
    try expect(-256 | 15 == -241);
    try expect(-1 ^ (1 << 70) == -(1 << 70) - 1);
    try expect(-5 >> 200 == -1);
}

test "a left shift drops the bits that leave" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u8, 0xf3) << 4 == 0x30);
            try expect(rt(u5, 0b10111) << rt(u3, 2) == 0b11100);
            try expect(rt(i5, 3) << 3 == -8);
        }
    });
}

test "a right shift copies the sign only of signed types" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(i8, -128) >> 7 == -1);
            try expect(rt(u8, 128) >> 7 == 1);
            try expect(rt(i11, -7) >> rt(u4, 1) == -4);
        }
    });
}

test "the shift amount has the result type log2 of the width" {
    try both(struct {
        pub fn run() !void {
            const amount = rt(u64, 35);
            try expect(rt(u64, 1) << @intCast(amount) == 1 << 35);
            try expect(rt(u32, 1) << @truncate(amount) == 8);
        }
    });
}

test "u1 shifts by a u0" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u1, 1) << rt(u0, 0) == 1);
            try expect(rt(u1, 1) >> 0 == 1);
        }
    });
}

test "exact shifts move bits without losing any" {
    try both(struct {
        pub fn run() !void {
            try expect(@shlExact(rt(u8, 0x0f), 4) == 0xf0);
            try expect(@shlExact(rt(i8, -2), 6) == -128);
            try expect(@shrExact(rt(i16, -64), 6) == -1);
        }
    });
}

test "@clz counts from the declared width" {
    try both(struct {
        pub fn run() !void {
            try expect(@clz(rt(u3, 1)) == 2);
            try expect(@clz(rt(u33, 1 << 31)) == 1);
            try expect(@clz(rt(u200, 1 << 64)) == 135);
            try expect(@clz(rt(i7, -1)) == 0);
        }
    });
}

test "@ctz counts across limbs and ignores the sign" {
    try both(struct {
        pub fn run() !void {
            try expect(@ctz(rt(u128, 1 << 77)) == 77);
            try expect(@ctz(rt(i12, -8)) == 3);
        }
    });
}

test "@clz and @ctz of zero are the width" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ u1, u8, i13, u32, u64, i65, u128, u150 }) |T| {
                try expect(@clz(rt(T, 0)) == @bitSizeOf(T));
                try expect(@ctz(rt(T, 0)) == @bitSizeOf(T));
            }
        }
    });
}

test "@popCount of a negative number counts only the declared bits" {
    try both(struct {
        pub fn run() !void {
            try expect(@popCount(rt(i5, -1)) == 5);
            try expect(@popCount(rt(i70, -2)) == 69);
            try expect(@popCount(rt(u64, 0x8000_0001_0000_0100)) == 3);
        }
    });
}

test "bit counts have the smallest type that holds the width" {
    try expect(@TypeOf(@clz(rt(u8, 0))) == u4);
    try expect(@TypeOf(@ctz(rt(u7, 0))) == u3);
    try expect(@TypeOf(@popCount(rt(i64, 0))) == u7);
}

test "@byteSwap reverses any whole number of bytes" {
    try both(struct {
        pub fn run() !void {
            try expect(@byteSwap(rt(u8, 0x1f)) == 0x1f);
            try expect(@byteSwap(rt(u24, 0xa1b2c3)) == 0xc3b2a1);
            try expect(@byteSwap(rt(u64, 0xff01)) == 0x01ff << 48);
            try expect(@byteSwap(rt(u136, 0xee)) == 0xee << 128);
        }
    });
}

test "@byteSwap can change the sign" {
    try both(struct {
        pub fn run() !void {
            try expect(@byteSwap(rt(i16, 0x00ff)) == -256);
            try expect(@byteSwap(rt(i24, -0x800000)) == 0x80);
        }
    });
}

test "@bitReverse mirrors the declared width" {
    try both(struct {
        pub fn run() !void {
            try expect(@bitReverse(rt(u5, 0b00011)) == 0b11000);
            try expect(@bitReverse(rt(u32, 6)) == 0x6000_0000);
            try expect(@bitReverse(rt(u99, 1)) == 1 << 98);
            try expect(@bitReverse(rt(i3, 1)) == -4);
        }
    });
}
