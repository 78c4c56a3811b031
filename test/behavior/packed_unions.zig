//! Packed unions, whose fields are views of the same bits.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const rt = support.rt;

const Byte = packed union(u8) { unsigned: u8, signed: i8, halves: packed struct { low: u4, high: u4 } };

test "every field reads the same bits" {
    try both(struct {
        pub fn run() !void {
            const byte = rt(Byte, .{ .signed = -2 });
            try expect(byte.unsigned == 254 and byte.halves.low == 14);
        }
    });
}

test "a store to part of one field shows in the others" {
    try both(struct {
        pub fn run() !void {
            var byte = rt(Byte, .{ .unsigned = 0x12 });
            byte.halves.high = 15;
            try expect(byte.signed == -14);
        }
    });
}

test "a packed union converts to and from its backing integer" {
    try both(struct {
        pub fn run() !void {
            const byte: Byte = @fromBackingInt(rt(u8, 0x80));
            try expect(byte.signed == -128);
            try expect(@backingInt(byte) == 0x80);
        }
    });
}

test "equality compares bits, whichever field was written" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(Byte, .{ .signed = -1 }) == Byte{ .unsigned = 255 });
            try expect(rt(Byte, .{ .signed = 1 }) != Byte{ .unsigned = 2 });
        }
    });
}

test "a switch on a packed union matches bits" {
    try both(struct {
        pub fn run() !void {
            try expect(switch (rt(Byte, .{ .signed = -1 })) {
                .{ .unsigned = 255 } => true,
                else => false,
            });
        }
    });
}

test "a packed union of odd width sits inside a packed struct" {
    try both(struct {
        pub fn run() !void {
            const Operand = packed union { index: u3, offset: i3 };
            const Op = packed struct(u8) { code: u2, operand: Operand, rest: u3 };
            var op = rt(Op, @fromBackingInt(0));
            op.operand = .{ .offset = rt(i3, -1) };
            try expect(op.operand.index == 7 and @backingInt(op) == 0b000_111_00);
        }
    });
}

test "a packed union splits a float" {
    try both(struct {
        pub fn run() !void {
            const Half = packed union { value: f16, parts: packed struct { fraction: u10, exponent: u5, negative: bool } };
            var half = rt(Half, .{ .value = 3 });
            half.parts.exponent += 1;
            half.parts.negative = true;
            try expect(half.value == -6);
        }
    });
}

test "the backing integer is inferred from the fields" {
    const Flag = packed union { on: bool, bit: u1 };
    try expect(@bitSizeOf(Flag) == 1 and @sizeOf(Flag) == 1);
    try expect(@as(Flag, @bitCast(rt(u1, 1))).on);
}
