//! Payload and tag captures, and inline prongs.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

const Reading = union(enum) { none, small: u8, other_small: u8, large: u32, ratio: f32 };

test "a prong captures the payload" {
    try both(struct {
        pub fn run() !void {
            try expect(switch (rt(Reading, .{ .ratio = 0.5 })) {
                .ratio => |r| r == 0.5,
                else => false,
            });
        }
    });
}

test "a pointer capture changes the payload" {
    try both(struct {
        pub fn run() !void {
            var reading = rt(Reading, .{ .large = 1 });
            switch (reading) {
                .large => |*n| n.* += 9,
                else => {},
            }
            try expect(reading.large == 10);
        }
    });
}

test "a pointer capture works through a dereference" {
    var reading = rt(Reading, .{ .other_small = 1 });
    switch (rt(*Reading, &reading).*) {
        .small, .other_small => |*n| n.* = 7,
        else => {},
    }
    try expect(reading.other_small == 7);
}

test "a value capture outlives a change of the union" {
    try both(struct {
        pub fn run() !void {
            var reading = rt(Reading, .{ .large = 77 });
            switch (reading) {
                .large => |n| {
                    reading = .{ .ratio = 1 };
                    try expect(n == 77);
                },
                else => unreachable,
            }
        }
    });
}

test "fields of different types are captured as their peer type" {
    switch (rt(Reading, .{ .small = 200 })) {
        .small, .large => |n| {
            try expect(@TypeOf(n) == u32);
            try expect(n == 200);
        },
        else => unreachable,
    }
}

test "a shared capture can wrap a payload in an optional" {
    try both(struct {
        pub fn run() !void {
            const Slot = union(enum) { sure: u8, maybe: ?u8 };
            const n: ?u8 = switch (rt(Slot, .{ .sure = 3 })) {
                .sure, .maybe => |n| n,
            };
            try expect(n == 3);
        }
    });
}

test "else captures the whole union" {
    try both(struct {
        pub fn run() !void {
            switch (rt(Reading, .{ .large = 5 })) {
                .none => unreachable,
                else => |whole| try expect(whole.large == 5),
            }
        }
    });
}

test "any prong may capture the tag" {
    try both(struct {
        pub fn run() !void {
            switch (rt(Reading, .{ .other_small = 4 })) {
                .small, .other_small => |n, tag| try expect(n == 4 and tag == .other_small),
                else => unreachable,
            }
        }
    });
}

test "a field without payload is captured as void" {
    try both(struct {
        pub fn run() !void {
            switch (rt(Reading, .none)) {
                .none => |nothing| try expect(@TypeOf(nothing) == void),
                else => unreachable,
            }
        }
    });
}

test "an inline prong is analysed once for each payload type" {
    try both(struct {
        pub fn run() !void {
            const size: usize = switch (rt(Reading, .{ .large = 0 })) {
                inline .small, .large => |n| @sizeOf(@TypeOf(n)),
                else => 0,
            };
            try expect(size == 4);
        }
    });
}

test "inline else makes the tag comptime-known" {
    try both(struct {
        pub fn run() !void {
            const reading = rt(Reading, .{ .small = 6 });
            switch (reading) {
                .none, .ratio => unreachable,
                inline else => |n, tag| try expect(@field(reading, @tagName(tag)) == n),
            }
        }
    });
}

test "an inline prong captures by pointer" {
    try both(struct {
        pub fn run() !void {
            var reading = rt(Reading, .{ .ratio = 1.5 });
            switch (reading) {
                .none => {},
                inline else => |*n| n.* *= 2,
            }
            try expect(reading.ratio == 3);
        }
    });
}

test "an inline range makes each integer comptime-known" {
    try both(struct {
        pub fn run() !void {
            const max: u32 = switch (rt(u8, 5)) {
                inline 1...8 => |bits| ~@as(@Int(.unsigned, bits), 0),
                else => 0,
            };
            try expect(max == 31);
        }
    });
}

test "inline else covers the rest of a small signed type" {
    try both(struct {
        pub fn run() !void {
            const len: usize = switch (rt(i3, -3)) {
                0...3 => 0,
                inline else => |n| @sizeOf([-@as(i8, n)]u8),
            };
            try expect(len == 3);
        }
    });
}

test "inline else lifts a bool to comptime" {
    try both(struct {
        pub fn run() !void {
            const bits: u8 = switch (rt(bool, true)) {
                inline else => |wide| @bitSizeOf(if (wide) u64 else u8),
            };
            try expect(bits == 64);
        }
    });
}

test "inline else lifts an enum to comptime" {
    try both(struct {
        pub fn run() !void {
            const Unit = enum { byte, word };
            const label: []const u8 = switch (rt(Unit, .word)) {
                inline else => |unit| "per " ++ @tagName(unit),
            };
            try expectItems(label, "per word");
        }
    });
}

test "inline else lifts an error to comptime" {
    try both(struct {
        pub fn run() !void {
            const label: []const u8 = switch (rt(error{ Hot, Cold }, error.Cold)) {
                inline else => |err| "too " ++ @errorName(err),
            };
            try expectItems(label, "too Cold");
        }
    });
}

test "inline else dispatches to a method of each payload" {
    try both(struct {
        pub fn run() !void {
            const Square = struct {
                side: u8,
                fn area(square: @This()) u8 {
                    return square.side * square.side;
                }
            };
            const Dot = struct {
                fn area(_: @This()) u8 {
                    return 0;
                }
            };
            const shape = rt(union(enum) { dot: Dot, square: Square }, .{ .square = .{ .side = 3 } });
            try expect(switch (shape) {
                inline else => |each| each.area(),
            } == 9);
        }
    });
}
