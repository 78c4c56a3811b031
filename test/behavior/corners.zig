//! Rules at the meeting of two topics, which ordinary programs seldom reach.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "a destructured literal in a branch is stored element by element" {
    try both(struct {
        pub fn run() !void {
            var a = rt(u8, 1);
            var b = rt(u8, 2);
            a, b = if (rt(bool, true)) .{ 9, a } else .{ 0, 0 };
            try expect(a == 9 and b == 9);
        }
    });
}

test "the branches of a destructuring need no common type" {
    try both(struct {
        pub fn run() !void {
            const narrow = [_]u8{ 1, 2, 3 };
            const wide = .{ @as(u16, 300), @as(i16, -4), "ignored" };
            for ([_]bool{ true, false }) |is_narrow| {
                var sum: i32 = undefined;
                const first: u32, sum, _ = if (is_narrow) narrow else wide;
                try expect(if (is_narrow) first == 1 and sum == 2 else first == 300 and sum == -4);
            }
        }
    });
}

test "a comptime expression is destructured into run-time places" {
    var a = rt(u8, 0);
    var b = rt(u8, 0);
    a, b = comptime .{ rt(u8, 1), 2 };
    try expect(a == 1 and b == 2);
}

test "the payload of an error union keeps the alignment of the whole" {
    var result: anyerror!u32 align(16) = 1;
    try expect(@TypeOf(&(try result)) == *align(16) u32);
}

test "a type with one value is stored through any pointer" {
    const nowhere: *u0 = undefined;
    nowhere.* = 0;
    try expect(nowhere.* == 0);
}

test "the address of a result coerces as the result would" {
    try both(struct {
        fn pair() struct { u8, u8 } {
            return .{ rt(u8, 1), 2 };
        }

        pub fn run() !void {
            const one: *const [1]u8 = &rt(u8, 7);
            try expect(one[0] == 7);
            const lanes: []const u8 = &rt(@Vector(2, u8), .{ 3, 4 });
            try expectItems(lanes, .{ 3, 4 });
            const terminated: [*:0]const u16 = &pair();
            try expectItems(terminated[0..3], .{ 1, 2, 0 });
        }
    });
}

test "an optional pointer in a vector is unwrapped in its own lane" {
    try both(struct {
        pub fn run() !void {
            var bytes = [_]u8{ 1, 2 };
            var lanes: @Vector(2, ?*u8) = .{ null, &bytes[0] };
            try expect(lanes[1].?.* == 1);
            lanes[1].? = &bytes[1];
            try expect(lanes[0] == null and lanes[1].?.* == 2);
        }
    });
}

test "truncating to no bits is comptime-known" {
    const byte = rt(u8, 5);
    try expect(comptime @as(u0, @truncate(byte)) == 0);
}

test "the running program reads the bytes of a pointer in a known extern union" {
    const target: u8 = 1;
    const word: extern union { pointer: *const u8, number: usize } = .{ .pointer = &target };
    try expect(word.number == @intFromPtr(word.pointer));
}
