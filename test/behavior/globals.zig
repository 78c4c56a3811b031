//! Container-level variables and constants.

const support = @import("support.zig");
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

const later_doubled = later * 2;
const later: u8 = 21;

const Node = struct { id: u8, next: *const Node };
const ping: Node = .{ .id = 1, .next = &pong };
const pong: Node = .{ .id = 2, .next = &ping };

fn Counter(comptime id: u8) type {
    return struct {
        var count: u8 = id;
    };
}

test "declarations may be used before they are written" {
    try expect(later_doubled == 42);
}

test "a variable keeps its value between calls" {
    const ops = struct {
        var last: u32 = 100;
        fn next() u32 {
            last += 1;
            return last;
        }
    };
    const first = ops.next();
    try expect(ops.next() == first + 1);
}

test "each instance of a generic container has its own variables" {
    Counter(1).count += 10;
    try expect(Counter(1).count == 11 and Counter(2).count == 2);
}

test "two variables with equal values do not share memory" {
    const data = struct {
        var a: u8 = 0;
        var b: u8 = 0;
    };
    data.a = 1;
    try expect(data.b == 0 and &data.a != &data.b);
}

test "constants can point at each other" {
    try expect(rt(*const Node, &ping).next.next == &ping and ping.next.id == 2);
}

test "a variable can be initialised with its own address" {
    const data = struct {
        const Ring = struct { next: *Ring };
        var ring: Ring = .{ .next = &ring };
    };
    try expect(data.ring.next == &data.ring);
}

test "the address of part of a variable is comptime-known" {
    const data = struct {
        var row = [_]u16{ 1, 2, 3 };
        const last = &row[2];
        var tail: []u16 = row[1..];
    };
    data.last.* = 9;
    try expectItems(data.tail, .{ 2, 9 });
}

test "an initialiser may be any comptime computation" {
    const data = struct {
        var powers = build: {
            var row: [4]u32 = undefined;
            for (&row, 0..) |*n, i| n.* = 1 << (3 * i);
            break :build row;
        };
    };
    try expect(data.powers[3] == 512);
}

test "a variable starts with every kind of nested value" {
    const data = struct {
        var all: struct {
            a: ?u8,
            b: anyerror!i70,
            c: union(enum) { x: u8, y: f64 },
            d: packed struct { p: u3, q: i9 },
            e: @Vector(3, u4),
            f: [:0]const u8,
        } = .{
            .a = 1,
            .b = -2,
            .c = .{ .x = 3 },
            .d = .{ .p = 4, .q = -5 },
            .e = .{ 6, 7, 8 },
            .f = "nine",
        };
    };
    const all = &data.all;
    try expect(all.a == 1 and try all.b == -2 and all.c.x == 3 and all.d.q == -5 and all.e[2] == 8);
    try expectItems(all.f, "nine");
}

test "a large zeroed variable is zero throughout" {
    const data = struct {
        var page: [8192]u8 = @splat(0);
    };
    data.page[rt(usize, 8190)] = 1;
    try expect(data.page[8191] == 0 and data.page[0] == 0 and data.page[8190] == 1);
}

test "an undefined variable can be written" {
    const data = struct {
        var slot: ?u32 = undefined;
    };
    data.slot = 4;
    try expect(data.slot == 4);
}

test "a variable holds a function pointer" {
    const data = struct {
        var hook: *const fn () u8 = one;
        fn one() u8 {
            return 1;
        }
        fn two() u8 {
            return 2;
        }
    };
    try expect(data.hook() == 1);
    data.hook = data.two;
    try expect(data.hook() == 2);
}

test "a store by a callee is seen after the call" {
    const data = struct {
        var n: u8 = 1;
        fn bump() u8 {
            n += 1;
            return 0;
        }
    };
    try expect(data.n + data.bump() + data.n == 3);
}

test "@field reaches a variable by name" {
    const data = struct {
        var level: u8 = 0;
    };
    @field(data, "level") = 3;
    try expect(data.level == 3);
}
