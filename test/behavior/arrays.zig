//! Arrays as values.

const support = @import("support.zig");
const Trace = support.Trace;
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "an inferred length counts the items" {
    try both(struct {
        pub fn run() !void {
            const primes = [_]u8{ 2, rt(u8, 3), 5 };
            try expect(@TypeOf(primes) == [3]u8);
            try expect(primes[rt(usize, 2)] == 5);
        }
    });
}

test "assignment copies an array" {
    try both(struct {
        pub fn run() !void {
            var first = rt([3]u8, .{ 1, 2, 3 });
            const second = first;
            first[0] = 9;
            try expectItems(second, .{ 1, 2, 3 });
            try expect(first[0] == 9);
        }
    });
}

test "nested arrays are indexed row first" {
    try both(struct {
        pub fn run() !void {
            var grid: [2][3]u8 = @splat(@splat(0));
            grid[rt(usize, 1)][rt(usize, 0)] = 7;
            try expectItems(@as(*const [6]u8, @ptrCast(&grid)), .{ 0, 0, 0, 7, 0, 0 });
        }
    });
}

test "a row of a nested array is assigned whole" {
    try both(struct {
        pub fn run() !void {
            var grid = rt([2][2]u8, .{ .{ 1, 2 }, .{ 3, 4 } });
            grid[0] = grid[1];
            grid[1][0] = 0;
            try expectItems(grid[0], .{ 3, 4 });
        }
    });
}

test "the length of a run-time array is comptime-known" {
    const samples = rt([5]u8, @splat(1));
    const copy: [samples.len * 2]u8 = samples ++ samples;
    try expect(copy.len == 10);
}

test "a temporary array takes a run-time index" {
    try both(struct {
        pub fn run() !void {
            try expect(([_]u16{ 10, 20, 30 })[rt(usize, 1)] == 20);
            try expect(rt([2]u8, .{ 4, 5 })[rt(u1, 1)] == 5);
        }
    });
}

test "@splat fills an array with any kind of value" {
    try both(struct {
        pub fn run() !void {
            const Point = struct { x: u8, y: u8 };
            const points: [3]Point = @splat(.{ .x = rt(u8, 1), .y = 2 });
            const gaps: [2]?u8 = @splat(null);
            try expect(points[2].x == 1 and points[0].y == 2);
            try expect(gaps[1] == null);
        }
    });
}

test "@splat evaluates its operand once" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            const row: [4]u8 = @splat(trace.pass('a', u8, 6));
            try expectItems(row, .{ 6, 6, 6, 6 });
            try trace.expectOrder("a");
        }
    });
}

test "concatenation joins run-time arrays" {
    try both(struct {
        pub fn run() !void {
            const joined = rt([2]u8, .{ 1, 2 }) ++ [_]u8{3} ++ rt([1]u8, .{4});
            try expectItems(joined, .{ 1, 2, 3, 4 });
        }
    });
}

test "concatenation takes the peer type of the elements" {
    try both(struct {
        pub fn run() !void {
            const joined = rt([1]u8, .{200}) ++ rt([1]i16, .{-1});
            try expect(@TypeOf(joined) == [2]i16);
            try expectItems(joined, .{ 200, -1 });
        }
    });
}

test "concatenation coerces a tuple to the element type" {
    try both(struct {
        pub fn run() !void {
            const joined = rt([1]f32, .{0.5}) ++ .{ 1, 2.5 };
            try expect(@TypeOf(joined) == [3]f32);
            try expectItems(joined, .{ 0.5, 1, 2.5 });
        }
    });
}

test "concatenation of pointers gives a pointer" {
    const joined = "ab" ++ "cde";
    try expect(@TypeOf(joined) == *const [5:0]u8);
    try expectItems(joined, "abcde");
}

test "known slices concatenate" {
    const tail: []const u8 = "xyz";
    const joined = tail[1..] ++ tail;
    try expectItems(joined, "yzxyz");
}

test "a pointer to a run-time array concatenates" {
    try both(struct {
        pub fn run() !void {
            const digits = rt([2]u8, .{ '4', '2' });
            try expectItems("n=" ++ &digits, "n=42");
        }
    });
}

test "an empty array is the identity of concatenation" {
    try both(struct {
        pub fn run() !void {
            try expectItems([0]u8{} ++ rt([2]u8, .{ 1, 2 }) ++ [0]u8{}, .{ 1, 2 });
        }
    });
}

test "a pointer to an array is indexed and measured directly" {
    try both(struct {
        pub fn run() !void {
            var row = rt([3]u8, .{ 1, 2, 3 });
            const ptr = &row;
            ptr[rt(usize, 2)] += 10;
            try expect(ptr.len == 3);
            try expect(row[2] == 13);
        }
    });
}

test "items of a literal get the element type as result type" {
    try both(struct {
        pub fn run() !void {
            const wide = rt(u32, 0x1ff);
            const bytes = [_]u8{ @truncate(wide), @intCast(wide >> 8) };
            try expectItems(bytes, .{ 0xff, 1 });
        }
    });
}

test "arrays of padded structs have the stride of the struct" {
    try both(struct {
        pub fn run() !void {
            const Entry = struct { key: u32, used: bool };
            var table: [3]Entry = @splat(.{ .key = 1, .used = false });
            table[rt(usize, 1)] = .{ .key = 8, .used = true };
            try expect(table[1].used and !table[2].used and table[2].key == 1);
        }
    });
}

test "a table built at comptime is read at run time" {
    const cubes = comptime build: {
        var table: [8]u16 = undefined;
        for (&table, 0..) |*slot, i| slot.* = i * i * i;
        break :build table;
    };
    try expect(cubes[rt(usize, 7)] == 343);
}

test "a large array is copied whole" {
    try both(struct {
        pub fn run() !void {
            var source: [600]u16 = @splat(1);
            source[rt(usize, 599)] = 2;
            const copy = source;
            source[599] = 3;
            try expect(copy[rt(usize, 599)] == 2 and copy[0] == 1);
        }
    });
}

test "an array of types is indexed at comptime" {
    const types = [_]type{ u8, f32 } ++ [_]type{bool};
    try expect(types[2] == bool);
}
