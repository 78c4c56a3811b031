//! Labelled `switch`, with `continue` and `break`.

const support = @import("support.zig");
const Trace = support.Trace;
const both = support.both;
const expect = support.expect;
const rt = support.rt;

test "continue dispatches again on a new value" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            state: switch (rt(u8, 0)) {
                0 => {
                    trace.add('a');
                    continue :state 2;
                },
                1 => trace.add('c'),
                2 => {
                    trace.add('b');
                    continue :state 1;
                },
                else => trace.add('?'),
            }
            try trace.expectOrder("abc");
        }
    });
}

test "continue takes a run-time value into ranges and else" {
    try both(struct {
        pub fn run() !void {
            var steps: u8 = 0;
            collatz: switch (rt(u32, 6)) {
                0...1 => {},
                else => |n| {
                    steps += 1;
                    continue :collatz if (n % 2 == 0) n / 2 else 3 * n + 1;
                },
            }
            try expect(steps == 8);
        }
    });
}

test "break gives a labelled switch its value" {
    try both(struct {
        pub fn run() !void {
            const n: u8 = pick: switch (rt(u8, 4)) {
                0...9 => |small| {
                    if (small == 4) break :pick 40;
                    break :pick 1;
                },
                else => 0,
            };
            try expect(n == 40);
        }
    });
}

test "continue does not write to the operand" {
    try both(struct {
        pub fn run() !void {
            var state = rt(u8, 0);
            _ = &state;
            next: switch (state) {
                0 => continue :next 1,
                else => |now| try expect(now == 1 and state == 0),
            }
        }
    });
}

test "continue has the operand type as result type" {
    try both(struct {
        pub fn run() !void {
            const Step = enum { start, end };
            const done = step: switch (rt(Step, .start)) {
                .start => continue :step @fromBackingInt(rt(u1, 1)),
                .end => true,
            };
            try expect(done);
        }
    });
}

test "continue carries a union payload" {
    try both(struct {
        pub fn run() !void {
            const Job = union(enum) { double: u8, add: [2]u8, done: u16 };
            const result = job: switch (rt(Job, .{ .double = 21 })) {
                .double => |n| continue :job .{ .add = .{ n, n } },
                .add => |pair| continue :job .{ .done = pair[0] + pair[1] },
                .done => |n| n,
            };
            try expect(result == 42);
        }
    });
}

test "a pointer capture follows the operand of continue" {
    try both(struct {
        pub fn run() !void {
            const Cell = union(enum) { skip, count: u8 };
            var first = rt(Cell, .skip);
            var second = rt(Cell, .{ .count = 1 });
            _ = &first;
            cell: switch (first) {
                .skip => continue :cell second,
                .count => |*n| n.* += 1,
            }
            try expect(second.count == 2);
        }
    });
}

test "continue runs the defers of the prong" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            again: switch (rt(bool, true)) {
                true => {
                    defer trace.add('d');
                    continue :again trace.pass('v', bool, false);
                },
                false => trace.add('f'),
            }
            try trace.expectOrder("vdf");
        }
    });
}

test "an inner switch can continue an outer one" {
    try both(struct {
        pub fn run() !void {
            const n: u8 = outer: switch (rt(u8, 0)) {
                0 => inner: switch (rt(u8, 0)) {
                    0 => continue :inner 1,
                    else => continue :outer 5,
                },
                else => |got| got,
            };
            try expect(n == 5);
        }
    });
}

test "continue leaves a loop inside the prong" {
    try both(struct {
        pub fn run() !void {
            const found: u8 = scan: switch (rt(u8, 0)) {
                0 => {
                    for (rt([]const u8, "  x")) |char| {
                        if (char != ' ') continue :scan char;
                    }
                    break :scan 0;
                },
                else => |char| char,
            };
            try expect(found == 'x');
        }
    });
}

test "continue reaches inline prongs" {
    try both(struct {
        pub fn run() !void {
            var sum: u8 = 0;
            count: switch (rt(u2, 3)) {
                0 => {},
                inline else => |n| {
                    sum += @sizeOf([n]u8);
                    continue :count n - 1;
                },
            }
            try expect(sum == 6);
        }
    });
}

test "a known operand may still loop at run time" {
    try both(struct {
        pub fn run() !void {
            var left = rt(u8, 3);
            var rounds: u8 = 0;
            spin: switch (@as(u8, 1)) {
                1 => {
                    rounds += 1;
                    left -= 1;
                    continue :spin @intFromBool(left != 0);
                },
                else => {},
            }
            try expect(rounds == 3);
        }
    });
}

test "errors can drive a labelled switch" {
    try both(struct {
        pub fn run() !void {
            const n: u8 = retry: switch (rt(error{ Busy, Gone }, error.Busy)) {
                error.Busy => continue :retry error.Gone,
                error.Gone => 2,
            };
            try expect(n == 2);
        }
    });
}

test "a labelled switch runs a small interpreter" {
    try both(struct {
        pub fn run() !void {
            const Op = enum { inc, dbl, back, halt };
            const code = rt([]const Op, &.{ .inc, .dbl, .back, .halt });
            var pc: usize = 0;
            var acc: u8 = 0;
            vm: switch (code[0]) {
                .inc, .dbl => |op| {
                    acc = if (op == .inc) acc + 1 else acc * 2;
                    pc += 1;
                    continue :vm code[pc];
                },
                .back => {
                    pc = if (acc < 10) 0 else pc + 1;
                    continue :vm code[pc];
                },
                .halt => {},
            }
            try expect(acc == 14);
        }
    });
}
