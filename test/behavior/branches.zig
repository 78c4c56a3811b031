//! `if`, blocks and `unreachable`.

const support = @import("support.zig");
const Trace = support.Trace;
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "an else-if chain takes the first true branch" {
    try both(struct {
        pub fn run() !void {
            const n = rt(u8, 15);
            const class: u8 = if (n < 10) 1 else if (n < 20) 2 else if (n < 30) 3 else 4;
            try expect(class == 2);
        }
    });
}

test "else belongs to the nearest if" {
    try both(struct {
        pub fn run() !void {
            var n: u8 = 0;
            if (rt(bool, true)) if (rt(bool, false)) {
                n = 1;
            } else {
                n = 2;
            };
            try expect(n == 2);
        }
    });
}

test "a known condition leaves the other branch unanalysed" {
    const n = if (@sizeOf(u16) == 2) 5 else @compileError("skipped");
    try expect(@TypeOf(n) == comptime_int);
}

test "code after a known return is not analysed" {
    try expect(rt(bool, true));
    if (true) return;
    @compileError("skipped");
}

test "a labelled block gives the value of the break that was taken" {
    try both(struct {
        pub fn run() !void {
            const n = rt(u8, 7);
            const size: u16 = pick: {
                if (n < 5) break :pick 1;
                if (n < 10) break :pick n;
                break :pick 1000;
            };
            try expect(size == 7);
        }
    });
}

test "a break can leave several blocks" {
    try both(struct {
        pub fn run() !void {
            const n: u8 = outer: {
                const inner: u8 = inner: {
                    if (rt(bool, true)) break :outer 1;
                    break :inner 2;
                };
                break :outer inner + 10;
            };
            try expect(n == 1);
        }
    });
}

test "a block with one known break is comptime-known" {
    var n = rt(u8, 0);
    const T = pick: {
        n += 1;
        break :pick u32;
    };
    try expect(T == u32 and n == 1);
}

test "a block without a value is void" {
    try both(struct {
        pub fn run() !void {
            const nothing = {};
            const left = done: {
                if (rt(bool, true)) break :done;
            };
            try expect(@TypeOf(nothing) == void);
            try expect(@TypeOf(left) == void);
        }
    });
}

test "a branch that does not return adds nothing to the type" {
    try both(struct {
        pub fn run() !void {
            const n = if (rt(bool, true)) rt(u8, 3) else unreachable;
            try expect(@TypeOf(n) == u8);
            try expect(n == 3);
        }
    });
}

test "a break may sit inside an operand" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            const n: u8 = sum: {
                break :sum trace.pass('a', u8, 1) + (if (rt(bool, true)) break :sum 50 else 2) + trace.pass('b', u8, 3);
            };
            try expect(n == 50);
            try trace.expectOrder("a");
        }
    });
}

test "sibling blocks may reuse a name" {
    try both(struct {
        pub fn run() !void {
            var sum: u32 = 0;
            {
                const n = rt(u8, 1);
                sum += n;
            }
            {
                const n = rt(u16, 300);
                sum += n;
            }
            try expect(sum == 301);
        }
    });
}

test "branch hints do not change which branch runs" {
    try both(struct {
        pub fn run() !void {
            inline for (.{ .none, .likely, .unlikely, .cold, .unpredictable }) |hint| {
                var taken = false;
                if (rt(bool, true)) {
                    @branchHint(hint);
                    taken = true;
                }
                try expect(taken);
            }
        }
    });
}

test "@trap and @panic have type noreturn" {
    const n = rt(u8, 1);
    const kept: u8 = if (n == 1) n else if (n == 2) @trap() else @panic("not taken");
    if (kept == 0) @breakpoint();
    try expect(kept == 1);
}

test "turning safety off leaves valid code alone" {
    try both(struct {
        pub fn run() !void {
            @setRuntimeSafety(false);
            const row = rt([2]u8, .{ 3, 4 });
            try expect(row[rt(usize, 1)] + rt(?u8, 1).? == 5);
        }
    });
}

test "nosuspend is a plain expression" {
    try both(struct {
        pub fn run() !void {
            try expect((nosuspend rt(u8, 4)) == 4);
        }
    });
}

test "a type can be chosen by orelse and a block together" {
    const T = @as(?type, null) orelse pick: {
        const bits = 3 * 4;
        break :pick @Int(.signed, bits);
    };
    try expect(T == i12);
}

test "the address of a branch is the address of what it chose" {
    try both(struct {
        pub fn run() !void {
            var row = rt([2]u8, .{ 0, 0 });
            const slot = &switch (rt(u8, 1)) {
                0 => row[0],
                else => row[1],
            };
            slot.* = 3;
            try expectItems(row, .{ 0, 3 });
        }
    });
}

test "a return may sit inside a literal" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                fn pair(n: ?u8) ?[2]u8 {
                    return .{ 1, n orelse return null };
                }
            };
            try expect(ops.pair(rt(?u8, null)) == null);
            try expect(ops.pair(rt(?u8, 2)).?[1] == 2);
        }
    });
}
