//! Integers whose width is not that of a register: very narrow, odd and very wide.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "i1 holds only zero and minus one" {
    try both(struct {
        pub fn run() !void {
            const n = rt(i1, -1);
            try expect(n < 0);
            try expect(@as(i32, n) == -1);
            try expect(n +% n == 0);
        }
    });
}

test "u1 addition wraps like exclusive or" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u1, 1) +% rt(u1, 1) == 0);
            try expect(rt(u1, 1) * rt(u1, 1) == 1);
            try expect(rt(u1, 1) > rt(u1, 0));
        }
    });
}

test "widening an odd signed width extends its own sign bit" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ i3, i7, i13, i24, i33, i63, i65, i127 }) |T| {
                try expect(@as(i128, rt(T, -3)) == -3);
            }
        }
    });
}

test "the complement of an odd width leaves no stray high bits" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ 3, 9, 17, 31, 47, 65, 100, 129 }) |bits| {
                try expect(@as(u256, ~rt(@Int(.unsigned, bits), 0)) == (1 << bits) - 1);
            }
        }
    });
}

test "a wrapped odd width divides and shifts by its own value" {
    try both(struct {
        pub fn run() !void {
            const n = rt(u5, 30) +% rt(u5, 9);
            try expect(n / 2 == 3);
            try expect(n >> 1 == 3);
            try expect(n < 8);
        }
    });
}

test "a store of u24 leaves its neighbours alone" {
    try both(struct {
        pub fn run() !void {
            var row = rt([3]u24, .{ 0xffffff, 0xffffff, 0xffffff });
            row[rt(usize, 1)] = 0;
            try expectItems(row, .{ 0xffffff, 0, 0xffffff });
        }
    });
}

test "u128 addition and subtraction carry across the middle" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u128, (1 << 64) - 1) + rt(u128, 1) == 1 << 64);
            try expect(rt(u128, 1 << 64) - rt(u128, 1) == (1 << 64) - 1);
        }
    });
}

test "u128 multiplication keeps the cross terms" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u128, (5 << 64) + 3) * rt(u128, 1 << 60) == (5 << 124) + (3 << 60));
        }
    });
}

test "u128 divides by a divisor wider than 64 bits" {
    try both(struct {
        pub fn run() !void {
            const d = (1 << 70) + 11;
            const n = rt(u128, d * 12345 + 99);
            try expect(n / rt(u128, d) == 12345);
            try expect(n % rt(u128, d) == 99);
        }
    });
}

test "i128 division rounds negative quotients as asked" {
    try both(struct {
        pub fn run() !void {
            const n = rt(i128, -(1 << 100) - 1);
            const d = rt(i128, 1 << 98);
            try expect(@divTrunc(n, d) == -4);
            try expect(@divFloor(n, d) == -5);
            try expect(@rem(n, d) == -1);
            try expect(@mod(n, d) == (1 << 98) - 1);
        }
    });
}

test "wide comparison is decided by the highest limb that differs" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u192, 1 << 128) > rt(u192, (1 << 128) - 1));
            try expect(rt(i192, -(1 << 130)) < rt(i192, -1));
            try expect(rt(i192, 1 << 63) > rt(i192, 1));
        }
    });
}

test "a carry ripples through a thousand bits" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u1000, (1 << 999) - 1) + rt(u1000, 1) == 1 << 999);
            try expect(rt(u1000, 0) -% rt(u1000, 1) == (1 << 1000) - 1);
        }
    });
}

test "u256 multiplies two 128-bit numbers exactly" {
    try both(struct {
        pub fn run() !void {
            const n = rt(u256, (1 << 128) - 1);
            try expect(n * n == (1 << 256) - (1 << 129) + 1);
        }
    });
}

test "signed multiplication works above 128 bits" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(i200, -(1 << 90)) * rt(i200, 3 << 90) == -(3 << 180));
        }
    });
}

test "unsigned division works above 128 bits" {
    try both(struct {
        pub fn run() !void {
            const d = (1 << 140) + 1;
            const n = rt(u300, d * (1 << 150) + 77);
            try expect(n / rt(u300, d) == 1 << 150);
            try expect(n % rt(u300, d) == 77);
        }
    });
}

test "signed division works above 128 bits" {
    try both(struct {
        pub fn run() !void {
            const n = rt(i200, -(7 << 150) - 2);
            try expect(@divTrunc(n, rt(i200, 7)) == -(1 << 150));
            try expect(@rem(n, rt(i200, 7)) == -2);
        }
    });
}

test "wide shifts cross limbs by a run-time amount" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u300, 0xabc) << rt(u9, 250) == 0xabc << 250);
            try expect(rt(u300, 0xabc << 250) >> rt(u9, 254) == 0xab);
            try expect(rt(i300, -1 << 299) >> rt(u9, 298) == -2);
        }
    });
}

test "negation and @abs work on wide integers" {
    try both(struct {
        pub fn run() !void {
            try expect(-rt(i150, 1 << 140) == -(1 << 140));
            try expect(@abs(rt(i150, -(1 << 149))) == 1 << 149);
        }
    });
}

test "wide integers survive in optionals and error unions" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(?u130, 1 << 129).? == 1 << 129);
            try expect(try rt(anyerror!i130, -(1 << 129)) == -(1 << 129));
        }
    });
}

test "the widest integer type holds its maximum" {
    const top: u65535 = (1 << 65535) - 1;
    try expect(top >> 65534 == 1);
    try expect(@popCount(top) == 65535);
}

test "usize is as wide as a pointer but is its own type" {
    try expect(@sizeOf(usize) == @sizeOf(*u8));
    try expect(usize != @Int(.unsigned, @bitSizeOf(usize)));
    try expect(@bitSizeOf(isize) == @bitSizeOf(usize));
}

test "the C integer types compute like integers of their width" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(c_int, -4) * rt(c_short, 3) == -12);
            try expect(rt(c_uint, 0) -% 1 == (1 << @bitSizeOf(c_uint)) - 1);
            try expect(@bitSizeOf(c_char) == 8 and @bitSizeOf(c_longlong) >= 64);
        }
    });
}

test "rounding divisions work above 128 bits" {
    try both(struct {
        pub fn run() !void {
            const n = rt(i160, -(1 << 140) - 1);
            const d = rt(i160, 1 << 139);
            try expect(@divFloor(n, d) == -3 and @divCeil(n, d) == -2);
            try expect(@mod(n, d) == (1 << 139) - 1);
        }
    });
}

test "bitwise operators cover every limb" {
    try both(struct {
        pub fn run() !void {
            const n = rt(u190, (0xf << 186) + (0xf << 62));
            try expect(n & (1 << 189) != 0);
            try expect(n ^ n == 0);
            try expect((n | 1) >> 64 == (0xf << 122) + 3);
        }
    });
}

test "two rotations in a row add up at a long width that is no power of two" {
    try both(struct {
        inline fn rotated(comptime T: type, value: T, comptime amount: comptime_int) T {
            return value << amount | value >> (@bitSizeOf(T) - amount);
        }

        pub fn run() !void {
            inline for (.{ .{ u100, 90, 80 }, .{ u129, 100, 60 }, .{ u192, 109, 32 }, .{ u255, 3, 9 } }) |case| {
                const T, const first, const second = case;
                const start: T = 0x1234_5678_9abc_def0_1357_9bdf;
                const once = rotated(T, rt(T, start), first);
                const twice = rotated(T, once, second);
                try expect(twice == comptime rotated(T, start, (first + second) % @bitSizeOf(T)));
                try expect(once == comptime rotated(T, start, first));
            }
        }
    });
}
