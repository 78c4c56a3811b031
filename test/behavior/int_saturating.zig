//! Saturating operators.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const rt = support.rt;

test "unsigned addition stops at the maximum" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u8, 200) +| 100 == 255);
            try expect(rt(u8, 200) +| 50 == 250);
        }
    });
}

test "signed addition stops at either end" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(i8, 100) +| 100 == 127);
            try expect(rt(i8, -100) +| -100 == -128);
            try expect(rt(i8, -128) +| 127 == -1);
        }
    });
}

test "unsigned subtraction stops at zero" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u32, 3) -| 9 == 0);
            try expect(rt(u32, 9) -| 3 == 6);
        }
    });
}

test "signed subtraction of the minimum stops at the maximum" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(i16, 0) -| rt(i16, -32768) == 32767);
            try expect(rt(i16, -2) -| 32767 == -32768);
        }
    });
}

test "unsigned multiplication stops at the maximum" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u64, 1 << 32) *| (1 << 32) == (1 << 64) - 1);
            try expect(rt(u64, 1 << 32) *| 5 == 5 << 32);
        }
    });
}

test "signed multiplication stops at the end that has the sign of the product" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(i8, -20) *| -20 == 127);
            try expect(rt(i8, -20) *| 20 == -128);
            try expect(rt(i8, -128) *| -1 == 127);
        }
    });
}

test "odd and wide types saturate at their own limits" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ 3, 11, 40, 65, 128, 140 }) |bits| {
                const max = (1 << (bits - 1)) - 1;
                const n = rt(@Int(.signed, bits), max);
                try expect(n +| 1 == max);
                try expect(-n -| 3 == -max - 1);
                try expect(n *| 2 == max);
            }
        }
    });
}

test "a left shift that would lose bits gives the maximum" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u8, 3) <<| 6 == 192);
            try expect(rt(u8, 3) <<| 7 == 255);
        }
    });
}

test "a signed left shift keeps its sign" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(i8, 1) <<| 7 == 127);
            try expect(rt(i8, -1) <<| 7 == -128);
            try expect(rt(i8, -3) <<| 6 == -128);
        }
    });
}

test "the shift amount may exceed the width" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u8, 1) <<| rt(u32, 256) == 255);
            try expect(rt(u8, 0) <<| rt(u32, 999) == 0);
            try expect(rt(i12, -1) <<| rt(u8, 40) == -2048);
        }
    });
}

test "saturating compound assignments saturate" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u5, 20);
            n +|= 20;
            try expect(n == 31);
            n -|= 28;
            n *|= 4;
            try expect(n == 12);
            n <<|= 2;
            try expect(n == 31);
        }
    });
}

test "saturation happens in the peer type" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(u8, 255) +| rt(u16, 255) == 510);
            try expect(rt(u8, 1) -| rt(i16, 9) == -8);
        }
    });
}

test "comptime_int has no limit to saturate at" {
    try expect(1 -| 3 == -2);
    try expect((1 << 80) *| 2 == 1 << 81);
    try expect(3 <<| 100 == 3 << 100);
}
