//! Result types, initialisation in place, and the order of evaluation.

const support = @import("support.zig");
const Trace = support.Trace;
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

const Pair = struct { a: u8, b: u8 };

fn swapped(pair: Pair) Pair {
    return .{ .a = pair.b, .b = pair.a };
}

test "an anonymous struct literal writes its fields in place, one by one" {
    try both(struct {
        pub fn run() !void {
            var pair = rt(Pair, .{ .a = 1, .b = 2 });
            pair = .{ .a = pair.b, .b = pair.a };
            try expect(pair.a == 2 and pair.b == 2);
        }
    });
}

test "an anonymous array literal writes its items in place, one by one" {
    try both(struct {
        pub fn run() !void {
            var row = rt([3]u8, .{ 1, 2, 3 });
            row = .{ row[2], row[0], row[1] };
            try expectItems(row, .{ 3, 3, 3 });
        }
    });
}

test "a typed literal is finished before it is stored" {
    try both(struct {
        pub fn run() !void {
            var pair = rt(Pair, .{ .a = 1, .b = 2 });
            pair = Pair{ .a = pair.b, .b = pair.a };
            try expect(pair.a == 2 and pair.b == 1);
        }
    });
}

test "@as gives a type but no location" {
    try both(struct {
        pub fn run() !void {
            var row = rt([2]u8, .{ 1, 2 });
            row = @as([2]u8, .{ row[1], row[0] });
            try expectItems(row, .{ 2, 1 });
        }
    });
}

test "the result of a call does not overwrite its argument early" {
    try both(struct {
        pub fn run() !void {
            var pair = rt(Pair, .{ .a = 1, .b = 2 });
            pair = swapped(pair);
            try expect(pair.a == 2 and pair.b == 1);
        }
    });
}

test "a location reaches through if, switch and blocks" {
    try both(struct {
        pub fn run() !void {
            var pair = rt(Pair, .{ .a = 1, .b = 2 });
            pair = if (pair.a == 1) switch (pair.b) {
                2 => inner: {
                    break :inner .{ .a = 7, .b = pair.a };
                },
                else => unreachable,
            } else unreachable;
            try expect(pair.b == 7);
        }
    });
}

test "destructuring a literal assigns in order" {
    try both(struct {
        pub fn run() !void {
            var a = rt(u8, 1);
            var b = rt(u8, 2);
            a, b = .{ b, a };
            try expect(a == 2 and b == 2);
        }
    });
}

test "a result type reaches the right side of orelse and catch" {
    try both(struct {
        pub fn run() !void {
            const a: Pair = rt(?Pair, null) orelse .{ .a = 1, .b = 2 };
            const b: u8 = rt(anyerror!u8, error.No) catch @intCast(rt(u32, 3));
            try expect(a.b == 2 and b == 3);
        }
    });
}

test "a result type reaches through address-of" {
    try both(struct {
        pub fn run() !void {
            const pairs: []const Pair = &.{ .{ .a = @truncate(rt(u16, 0x101)), .b = 2 }, .{ .a = 3, .b = 4 } };
            const n: *const u8 = &@intCast(rt(u32, 5));
            try expect(pairs[0].a == 1 and n.* == 5);
        }
    });
}

test "a result type lets run-time branches choose between literals" {
    try both(struct {
        pub fn run() !void {
            const f: f32 = if (rt(bool, false)) 1 else 2.5;
            try expect(f == 2.5);
        }
    });
}

test "compound assignment gives its right side a result type" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u8, 1);
            n += @intCast(rt(u64, 2));
            n <<= @intCast(rt(u64, 2));
            try expect(n == 12);
        }
    });
}

test "an index and slice bounds have the result type usize" {
    try both(struct {
        pub fn run() !void {
            const text = rt([]const u8, "abcd");
            const at = rt(i32, 1);
            try expect(text[@intCast(at)] == 'b');
            try expectItems(text[@intCast(at)..@intCast(at + 2)], "bc");
        }
    });
}

test "a literal passes through several wrappers in place" {
    try both(struct {
        pub fn run() !void {
            var slot: anyerror!?union(enum) { none, pair: Pair } = error.Unset;
            slot = .{ .pair = .{ .a = rt(u8, 1), .b = 2 } };
            try expect((try slot).?.pair.b == 2);
        }
    });
}

test "fields are evaluated in the order written" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            const pair: Pair = .{ .b = trace.pass('b', u8, 1), .a = trace.pass('a', u8, 2) };
            try expect(pair.a == 2);
            try trace.expectOrder("ba");
        }
    });
}

test "operands are evaluated left to right whatever their precedence" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            try expect(trace.pass('a', u8, 1) + trace.pass('b', u8, 2) * trace.pass('c', u8, 3) == 7);
            try trace.expectOrder("abc");
        }
    });
}

test "the target of an assignment is evaluated before its value" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            var row = [_]u8{ 0, 0 };
            row[trace.pass('i', usize, 1)] = trace.pass('v', u8, 5);
            try expect(row[1] == 5);
            try trace.expectOrder("iv");
        }
    });
}

test "a compound assignment evaluates its target once" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            var row = [_]u8{ 1, 1 };
            row[trace.pass('i', usize, 0)] += 2;
            try expect(row[0] == 3);
            try trace.expectOrder("i");
        }
    });
}

test "the left operand is loaded before the right one changes it" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u8, 1);
            const sum = n + bump: {
                n = 10;
                break :bump n;
            };
            try expect(sum == 11);
        }
    });
}

test "an argument is copied before a later argument changes it" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                fn first(row: [8]u64, _: void) u64 {
                    return row[0];
                }
            };
            var row = rt([8]u64, @splat(1));
            try expect(ops.first(row, {
                row[0] = 2;
            }) == 1);
        }
    });
}

test "a discarded expression still has its effects" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            _ = .{ trace.pass('a', u8, 0), Pair{ .a = trace.pass('b', u8, 0), .b = 0 } };
            try trace.expectOrder("ab");
        }
    });
}

test "a constant initialised in place from known values is known" {
    const pair: Pair = .{ .a = 2, .b = 3 };
    try expect(@sizeOf([pair.a * pair.b]u8) == 6);
}
