//! Wrapping operators and the builtins that report overflow.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "wrapping addition passes from the maximum to the minimum" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u8, 250) +% 10 == 4);
            try expect(rt(i8, 127) +% 1 == -128);
            try expect(rt(i5, 15) +% 2 == -15);
        }
    });
}

test "wrapping subtraction passes from the minimum to the maximum" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u12, 3) -% 4 == 4095);
            try expect(rt(i33, -(1 << 32)) -% 1 == (1 << 32) - 1);
        }
    });
}

test "wrapping multiplication keeps the low bits" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u16, 0xffff) *% rt(u16, 0xffff) == 1);
            try expect(rt(i7, 33) *% 2 == -62);
            try expect(rt(u100, 1 << 99) *% 3 == 1 << 99);
        }
    });
}

test "wrapping negation fixes the minimum and accepts unsigned operands" {
    try both(struct {
        pub fn run() !void {
            try expect(-%rt(i16, -32768) == -32768);
            try expect(-%rt(u6, 1) == 63);
            try expect(-%rt(u6, 0) == 0);
        }
    });
}

test "wrapping compound assignments wrap" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u4, 14);
            n +%= 5;
            n *%= 7;
            n -%= 6;
            try expect(n == 15);
        }
    });
}

test "wrapping operators on comptime_int never wrap" {
    try expect((1 << 64) +% 1 == (1 << 64) + 1);
    try expect(0 -% 5 == -5);
    try expect((1 << 70) *% 4 == 1 << 72);
}

test "@addWithOverflow reports an unsigned carry" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@addWithOverflow(rt(u8, 200), 55), .{ 255, 0 });
            try expectItems(@addWithOverflow(rt(u8, 200), 57), .{ 1, 1 });
        }
    });
}

test "@addWithOverflow reports signed overflow, not carry" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@addWithOverflow(rt(i8, -1), -1), .{ -2, 0 });
            try expectItems(@addWithOverflow(rt(i8, 100), 28), .{ -128, 1 });
            try expectItems(@addWithOverflow(rt(i8, -100), -29), .{ 127, 1 });
        }
    });
}

test "@addWithOverflow overflows at the declared width" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ 1, 5, 23, 64, 65, 128, 190 }) |bits| {
                try expectItems(@addWithOverflow(rt(@Int(.unsigned, bits), (1 << bits) - 1), 1), .{ 0, 1 });
            }
        }
    });
}

test "@subWithOverflow reports an unsigned borrow" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@subWithOverflow(rt(u10, 4), 4), .{ 0, 0 });
            try expectItems(@subWithOverflow(rt(u10, 4), 5), .{ 1023, 1 });
        }
    });
}

test "@subWithOverflow handles subtracting the minimum" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@subWithOverflow(rt(i6, 0), -32), .{ -32, 1 });
            try expectItems(@subWithOverflow(rt(i6, -1), -32), .{ 31, 0 });
        }
    });
}

test "@mulWithOverflow sees a product whose low bits are zero" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ 8, 20, 32, 64, 128, 160 }) |bits| {
                const half = rt(@Int(.unsigned, bits), 1 << (bits / 2));
                try expectItems(@mulWithOverflow(half, half), .{ 0, 1 });
            }
        }
    });
}

test "@mulWithOverflow lets a signed product reach the minimum only" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@mulWithOverflow(rt(i8, -16), 8), .{ -128, 0 });
            try expectItems(@mulWithOverflow(rt(i8, 16), 8), .{ -128, 1 });
            try expectItems(@mulWithOverflow(rt(i64, -1 << 63), -1), .{ -1 << 63, 1 });
        }
    });
}

test "@mulWithOverflow works on i128" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@mulWithOverflow(rt(i128, -1 << 64), 1 << 63), .{ -1 << 127, 0 });
            try expectItems(@mulWithOverflow(rt(i128, 1 << 64), 1 << 63), .{ -1 << 127, 1 });
        }
    });
}

test "@shlWithOverflow reports lost one bits" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@shlWithOverflow(rt(u8, 0x31), 2), .{ 0xc4, 0 });
            try expectItems(@shlWithOverflow(rt(u8, 0x31), 3), .{ 0x88, 1 });
        }
    });
}

test "@shlWithOverflow reports a changed sign" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@shlWithOverflow(rt(i8, 1), 7), .{ -128, 1 });
            try expectItems(@shlWithOverflow(rt(i8, -1), 7), .{ -128, 0 });
        }
    });
}

test "overflow builtins return a tuple of the peer type and u1" {
    try both(struct {
        pub fn run() !void {
            const pair = @addWithOverflow(rt(u8, 255), rt(u16, 1));
            try expect(@TypeOf(pair) == struct { u16, u1 });
            try expect(pair[0] == 256);
        }
    });
}

test "overflow builtins accept a known identity on either side" {
    try both(struct {
        pub fn run() !void {
            const n = rt(u8, 9);
            try expectItems(@addWithOverflow(0, n), .{ 9, 0 });
            try expectItems(@subWithOverflow(0, n), .{ 247, 1 });
            try expectItems(@mulWithOverflow(1, n), .{ 9, 0 });
            try expectItems(@mulWithOverflow(n, 0), .{ 0, 0 });
        }
    });
}

test "one is not an identity of i1 multiplication" {
    try both(struct {
        pub fn run() !void {
            try expectItems(@mulWithOverflow(rt(i1, -1), @as(i1, -1)), .{ -1, 1 });
        }
    });
}
