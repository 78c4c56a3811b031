//! `switch` on operands that are not plain numbers, and prongs that no operand can select.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const rt = support.rt;

const pair = [2]u8{ 1, 1 };

test "a pointer selects the prong of the address that it equals" {
    try both(struct {
        fn position(pointer: *const u8) u8 {
            return switch (pointer) {
                &pair[0] => 0,
                &pair[1] => 1,
                else => 2,
            };
        }

        pub fn run() !void {
            var other: u8 = 1;
            try expect(position(rt(*const u8, &pair[0])) == 0);
            try expect(position(rt(*const u8, &pair[1])) == 1);
            try expect(position(&other) == 2);
        }
    });
}

test "a labelled switch loops on pointers" {
    try both(struct {
        pub fn run() !void {
            var steps: u8 = 0;
            state: switch (rt(*const u8, &pair[0])) {
                &pair[0] => {
                    steps += 1;
                    continue :state &pair[1];
                },
                &pair[1] => {
                    steps += 10;
                    continue :state &steps;
                },
                else => |pointer| try expect(pointer.* == 11),
            }
            try expect(steps == 11);
        }
    });
}

test "a labelled switch loops on an operand with no bits" {
    try both(struct {
        pub fn run() !void {
            const Only = enum { count };
            var turns: u8 = 0;
            state: switch (Only.count) {
                .count => if (turns < 3) {
                    turns += 1;
                    continue :state .count;
                },
            }
            again: switch ({}) {
                {} => if (turns < 5) {
                    turns += 2;
                    continue :again {};
                },
            }
            try expect(turns == 5);
        }
    });
}

test "inline else covers the other values of a packed struct" {
    try both(struct {
        pub fn run() !void {
            const Flags = packed struct(i2) { low: bool, high: bool };
            const known = switch (rt(Flags, .{ .low = false, .high = true })) {
                .{ .low = true, .high = true } => 9,
                inline else => |flags| @as(u8, comptime @as(u2, @bitCast(flags))),
            };
            try expect(known == 2);
        }
    });
}

test "a prong for a field with no values is not analysed" {
    const Value = union(enum) { byte: u8, word: u16, never: noreturn, nor: noreturn };
    switch (rt(Value, .{ .word = 300 })) {
        .byte, .word => |number| try expect(number == 300),
        .never => @compileError("no operand has this tag"),
        else => @compileError("nor this one"),
    }
}

test "a prong can rule out errors from outside the set" {
    try both(struct {
        pub fn run() !void {
            switch (rt(error{ A, B }, error.B)) {
                error.A => return error.TestUnexpectedResult,
                error.C, error.D => comptime unreachable,
                else => |err| try expect(@TypeOf(err) == error{B}),
            }
        }
    });
}

test "a switch of one prong keeps a known result known" {
    const length = switch (rt(u1, 1)) {
        0, 1 => 2,
    };
    try expect(@TypeOf(length) == comptime_int and length == 2);
}
