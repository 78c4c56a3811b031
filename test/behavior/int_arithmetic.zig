//! Integer arithmetic that neither wraps nor saturates: operators, division builtins and comparison.

const support = @import("support.zig");
const Trace = support.Trace;
const both = support.both;
const expect = support.expect;
const rt = support.rt;

test "multiplication binds tighter than addition, and both associate to the left" {
    try both(struct {
        pub fn run() !void {
            const n = rt(i32, 20);
            try expect(n - 5 - 3 == 12);
            try expect(n + 2 * n == 60);
            try expect(@divTrunc(n, 2) * 5 - n == 30);
        }
    });
}

test "unsigned division and remainder treat the top bit as a digit" {
    try both(struct {
        pub fn run() !void {
            const n = rt(u32, 0xffff_fff1);
            try expect(n / 16 == 0x0fff_ffff);
            try expect(n % 16 == 1);
            try expect(rt(u8, 200) / rt(u8, 130) == 1);
        }
    });
}

test "@divTrunc rounds toward zero for every pair of signs" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ .{ 17, 5, 3 }, .{ -17, 5, -3 }, .{ 17, -5, -3 }, .{ -17, -5, 3 } }) |row| {
                try expect(@divTrunc(rt(i16, row[0]), rt(i16, row[1])) == row[2]);
            }
        }
    });
}

test "@divFloor rounds down for every pair of signs" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ .{ 17, 5, 3 }, .{ -17, 5, -4 }, .{ 17, -5, -4 }, .{ -17, -5, 3 }, .{ -15, 5, -3 }, .{ 0, -5, 0 } }) |row| {
                try expect(@divFloor(rt(i32, row[0]), rt(i32, row[1])) == row[2]);
            }
        }
    });
}

test "@divCeil rounds up for every pair of signs" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ .{ 17, 5, 4 }, .{ -17, 5, -3 }, .{ 17, -5, -3 }, .{ -17, -5, 4 }, .{ 15, 5, 3 }, .{ 0, -5, 0 } }) |row| {
                try expect(@divCeil(rt(i32, row[0]), rt(i32, row[1])) == row[2]);
            }
        }
    });
}

test "rounding division does not overflow at the ends of the type" {
    try both(struct {
        pub fn run() !void {
            try expect(@divCeil(rt(u8, 255), rt(u8, 2)) == 128);
            try expect(@divCeil(rt(i8, 127), rt(i8, 126)) == 2);
            try expect(@divFloor(rt(i8, -128), rt(i8, 127)) == -2);
        }
    });
}

test "@divExact keeps the sign of the quotient" {
    try both(struct {
        pub fn run() !void {
            try expect(@divExact(rt(i32, -91), rt(i32, 7)) == -13);
            try expect(@divExact(rt(u64, 3 << 40), rt(u64, 3)) == 1 << 40);
        }
    });
}

test "@rem takes the sign of the dividend" {
    try both(struct {
        pub fn run() !void {
            try expect(@rem(rt(i32, -17), rt(i32, 5)) == -2);
            try expect(@rem(rt(i32, 17), rt(i32, 5)) == 2);
            try expect(@rem(rt(i8, -128), rt(i8, 2)) == 0);
        }
    });
}

test "@mod of a negative dividend is not negative" {
    try both(struct {
        pub fn run() !void {
            try expect(@mod(rt(i32, -17), rt(i32, 5)) == 3);
            try expect(@mod(rt(i32, -15), rt(i32, 5)) == 0);
            try expect(@mod(rt(i8, -1), rt(i8, 127)) == 126);
        }
    });
}

test "signed division by a known power of two is not a plain shift" {
    try both(struct {
        pub fn run() !void {
            const n = rt(i32, -9);
            try expect(@divTrunc(n, 4) == -2);
            try expect(@divFloor(n, 4) == -3);
            try expect(@rem(n, 4) == -1);
            try expect(@mod(n, 4) == 3);
        }
    });
}

test "the division operators accept signed operands that are known and positive" {
    const a: i32 = 23;
    const b: i32 = 4;
    try expect(a / b == 5);
    try expect(a % b == 3);
}

test "negation reaches the value just above the minimum" {
    try both(struct {
        pub fn run() !void {
            try expect(-rt(i8, 127) == -127);
            try expect(-rt(i64, -5) == 5);
            try expect(-rt(i3, 0) == 0);
        }
    });
}

test "@abs of a signed integer is unsigned, so the minimum fits" {
    try both(struct {
        pub fn run() !void {
            const size = @abs(rt(i8, -128));
            try expect(@TypeOf(size) == u8);
            try expect(size == 128);
            try expect(@abs(rt(i1, -1)) == 1);
        }
    });
}

test "@abs of an unsigned integer changes nothing" {
    try both(struct {
        pub fn run() !void {
            try expect(@abs(rt(u8, 200)) == 200);
            try expect(@TypeOf(@abs(rt(u9, 0))) == u9);
        }
    });
}

test "every compound assignment applies its operator" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u32, 10);
            n += 5;
            n *= 6;
            n -= 2;
            n /= 4;
            n %= 15;
            n <<= 4;
            n |= 3;
            n ^= 0x11;
            n &= 0x7e;
            n >>= 1;
            try expect(n == 0x31);
        }
    });
}

test "operands of different widths are widened before the operation" {
    try both(struct {
        pub fn run() !void {
            const sum = rt(u8, 250) + rt(u16, 250);
            try expect(@TypeOf(sum) == u16);
            try expect(sum == 500);
            try expect(rt(u8, 255) * rt(i32, -2) == -510);
        }
    });
}

test "comparison across signedness compares the numbers, not the bits" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(i8, -1) < rt(u8, 255));
            try expect(rt(i64, -1) != rt(u64, 0xffff_ffff_ffff_ffff));
            try expect(rt(u32, 0x8000_0000) > rt(i32, 0x7fff_ffff));
        }
    });
}

test "an integer compares with a literal outside its range" {
    try both(struct {
        pub fn run() !void {
            const n = rt(u8, 44);
            try expect(n != 300);
            try expect(n < 300);
            try expect(n > -1);
        }
    });
}

test "a comparison that the range of the type decides is comptime-known" {
    const n = rt(u4, 9);
    if (n > 15) @compileError("u4 cannot exceed 15");
    if (n < 0) @compileError("u4 cannot be negative");
    try expect(n == 9);
}

test "all six comparisons agree on equal operands" {
    try both(struct {
        pub fn run() !void {
            const a = rt(i16, -3);
            const b = rt(i16, -3);
            try expect(a == b and a <= b and a >= b);
            try expect(!(a != b or a < b or a > b));
        }
    });
}

test "64-bit multiplication carries between its halves" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u64, 0xffff_ffff) * rt(u64, 0xffff_ffff) == 0xffff_fffe_0000_0001);
            try expect(rt(i64, -0x1_0000_0001) * rt(i64, 3) == -0x3_0000_0003);
        }
    });
}

test "comptime_int has no upper bound" {
    const big = (1 << 300) + 7;
    try expect(big * big - (1 << 600) == 14 * (1 << 300) + 49);
    try expect(big % (1 << 299) == 7);
}

test "comptime_int division rounds as asked on many limbs" {
    const n = -(1 << 130) - 1;
    try expect(@divTrunc(n, 1 << 129) == -2);
    try expect(@divFloor(n, 1 << 129) == -3);
    try expect(@divCeil(-n, 1 << 129) == 3);
    try expect(@mod(n, 1 << 129) == (1 << 129) - 1);
}

test "a known operand of zero or one does not drop the effects of the other" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            try expect(trace.pass('a', u8, 7) * 0 == 0);
            try expect(1 * trace.pass('b', u8, 7) + 0 == 7);
            try trace.expectOrder("ab");
        }
    });
}

test "unsigned rounding divisions agree with the operator" {
    try both(struct {
        pub fn run() !void {
            const n = rt(u16, 0xfff1);
            try expect(@divFloor(n, 16) == n / 16 and @divTrunc(n, 16) == n / 16);
            try expect(@mod(n, 16) == 1 and @rem(n, 16) == 1);
        }
    });
}
