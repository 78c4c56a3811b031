//! Peer type resolution.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

/// Checks that `A` and `B` resolve to `Expected`, in either order.
fn expectPeer(comptime A: type, comptime B: type, comptime Expected: type) !void {
    const a: A = undefined;
    const b: B = undefined;
    try expect(@TypeOf(a, b) == Expected);
    try expect(@TypeOf(b, a) == Expected);
}

test "integers of one signedness resolve to the widest" {
    try expectPeer(u8, u33, u33);
    try expectPeer(i64, i2, i64);
}

test "a wider signed integer absorbs an unsigned one" {
    try expectPeer(u8, i9, i9);
}

test "a literal takes the type of its peer" {
    try expect(@TypeOf(1, rt(u8, 0)) == u8);
    try expect(@TypeOf(rt(f16, 0), 1.5, 2) == f16);
    try expect(@TypeOf(1, 2.5) == comptime_float);
}

test "floats resolve to the widest" {
    try expectPeer(f16, f80, f80);
}

test "a small integer resolves with a float" {
    try both(struct {
        pub fn run() !void {
            const sum = rt(u8, 3) + rt(f32, 0.5);
            try expect(@TypeOf(sum) == f32);
            try expect(sum == 3.5);
        }
    });
}

test "null makes its peer optional" {
    const n = if (rt(bool, true)) rt(u8, 1) else null;
    try expect(@TypeOf(n) == ?u8);
    try expect(n == 1);
}

test "optional payloads are resolved" {
    try expectPeer(?u8, u16, ?u16);
    try expectPeer(?*u8, *const u8, ?*const u8);
}

test "undefined adds nothing" {
    try expect(@TypeOf(undefined, rt(u8, 0)) == u8);
}

test "error sets are merged" {
    try expectPeer(error{A}, error{B}, error{ A, B });
    try expectPeer(error{A}, anyerror, anyerror);
}

test "an error and a value make an error union" {
    const n = if (rt(bool, true)) rt(u8, 1) else error.Missing;
    try expect(@TypeOf(n) == error{Missing}!u8);
    try expect(try n == 1);
}

test "error unions merge both sides" {
    try expectPeer(error{A}!u8, error{B}!u16, error{ A, B }!u16);
    try expectPeer(error{A}!u8, error{B}, error{ A, B }!u8);
}

test "an error, null and a value nest the optional inside" {
    const n = switch (rt(u8, 2)) {
        0 => error.Bad,
        1 => null,
        else => rt(u8, 5),
    };
    try expect(@TypeOf(n) == error{Bad}!?u8);
    try expect(try n == 5);
}

test "strings of different lengths resolve to a sentinel slice" {
    const word = if (rt(bool, false)) "yes" else "no";
    try expect(@TypeOf(word) == [:0]const u8);
    try expectItems(word, "no");
}

test "array pointers of one length stay array pointers" {
    try expectPeer(*[2]u8, *const [2]u8, *const [2]u8);
}

test "an array pointer resolves with a slice or a many-item pointer" {
    try expectPeer(*const [2]u8, []u8, []const u8);
    try expectPeer(*[2]u8, [*]u8, [*]u8);
}

test "a pointer to the empty literal resolves with a slice" {
    const text = if (rt(bool, true)) &.{} else rt([]const u8, "x");
    try expect(@TypeOf(text) == []const u8);
    try expect(text.len == 0);
}

test "a sentinel is kept only when all peers have it" {
    try expectPeer([:0]u8, []u8, []u8);
    try expectPeer([*:0]u8, [*:1]u8, [*]u8);
    try expectPeer([2:0]u8, [2]u8, [2]u8);
}

test "qualifiers add up" {
    try expectPeer(*const u8, *volatile u8, *const volatile u8);
    try expectPeer(*allowzero u8, *u8, *allowzero u8);
}

test "the lowest alignment wins" {
    try expectPeer(*align(16) u32, *align(2) u32, *align(2) u32);
}

test "a C pointer absorbs other pointers and null" {
    try expectPeer([*c]u8, *const u8, [*c]const u8);
    try expect(@TypeOf(rt([*c]u8, 0), null) == [*c]u8);
}

test "an enum literal resolves with its enum" {
    const Axis = enum { x, y };
    const axis = if (rt(bool, true)) .y else rt(Axis, .x);
    try expect(@TypeOf(axis) == Axis);
    try expect(axis == .y);
}

test "a tag resolves with its union" {
    const Kind = enum { idle, busy };
    const State = union(Kind) { idle, busy: u8 };
    const state = if (rt(bool, true)) Kind.idle else rt(State, .{ .busy = 1 });
    try expect(@TypeOf(state) == State);
    try expect(state == .idle);
}

test "vectors resolve lane types and absorb arrays" {
    try expectPeer(@Vector(2, u8), @Vector(2, u32), @Vector(2, u32));
    try expectPeer(@Vector(2, u8), [2]u8, @Vector(2, u8));
}

test "tuples resolve item by item" {
    const pair = if (rt(bool, true)) .{ rt(u8, 1), rt(u32, 2) } else .{ rt(u16, 3), rt(u8, 4) };
    try expect(@TypeOf(pair) == struct { u16, u32 });
    try expectItems(pair, .{ 1, 2 });
}

test "a tuple resolves with an array" {
    const row = if (rt(bool, true)) .{ 1, 2 } else rt([2]u8, .{ 3, 4 });
    try expect(@TypeOf(row) == [2]u8);
    try expectItems(row, .{ 1, 2 });
}

test "the breaks of a loop and its else are peers" {
    const n = for (rt([]const u8, "ab")) |char| {
        if (char == 'b') break char;
        if (char == 0) break rt(i16, -1);
    } else null;
    try expect(@TypeOf(n) == ?i16);
    try expect(n == 'b');
}

test "the sides of orelse and catch are peers" {
    try expect(@TypeOf(rt(?u8, 1) orelse rt(u16, 2)) == u16);
    try expect(@TypeOf(rt(anyerror!u8, 1) catch null) == ?u8);
}
