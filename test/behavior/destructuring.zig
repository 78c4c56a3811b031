//! Assigning the parts of a tuple, array or vector at once.

const support = @import("support.zig");
const Trace = support.Trace;
const both = support.both;
const expect = support.expect;
const rt = support.rt;

test "a tuple destructures into new constants and variables" {
    try both(struct {
        pub fn run() !void {
            const a, var b = .{ rt(u8, 1), rt(i32, -2) };
            b += a;
            try expect(b == -1);
        }
    });
}

test "an array destructures" {
    try both(struct {
        pub fn run() !void {
            const x, const y, const z = rt([3]u8, .{ 4, 5, 6 });
            try expect(x == 4 and y == 5 and z == 6);
        }
    });
}

test "a vector destructures" {
    try both(struct {
        pub fn run() !void {
            const x, const y = rt(@Vector(2, f32), .{ 0.5, 1.5 });
            try expect(y - x == 1);
        }
    });
}

test "any assignable place can be a target" {
    try both(struct {
        pub fn run() !void {
            var row = [_]u8{ 0, 0 };
            var box: struct { n: u8 } = .{ .n = 0 };
            var n: u8 = 0;
            const ptr = &n;
            row[rt(usize, 1)], box.n, ptr.* = rt([3]u8, .{ 1, 2, 3 });
            try expect(row[1] == 1 and box.n == 2 and n == 3);
        }
    });
}

test "declarations, places and discards mix" {
    try both(struct {
        pub fn run() !void {
            var old: u8 = 0;
            _, old, const new = rt([3]u8, .{ 1, 2, 3 });
            try expect(old == 2 and new == 3);
        }
    });
}

test "typed targets give their items a result type" {
    try both(struct {
        pub fn run() !void {
            const low: u8, const ratio: f32 = .{ @truncate(rt(u32, 0x102)), @floatFromInt(rt(u8, 3)) };
            try expect(low == 2 and ratio == 3);
        }
    });
}

test "items coerce to their targets" {
    try both(struct {
        pub fn run() !void {
            const wide: u64, const maybe: ?u8 = rt(struct { u8, u8 }, .{ 1, 2 });
            try expect(wide == 1 and maybe == 2);
        }
    });
}

test "the source may be a branch" {
    try both(struct {
        pub fn run() !void {
            const a: u8, const b: u8 = if (rt(bool, false)) .{ 1, 2 } else .{ 3, 4 };
            try expect(a == 3 and b == 4);
        }
    });
}

test "the source may be a block with several breaks" {
    try both(struct {
        pub fn run() !void {
            const code: u8, const ok: bool = pick: {
                if (rt(u8, 5) > 9) break :pick .{ 1, false };
                break :pick .{ 2, true };
            };
            try expect(code == 2 and ok);
        }
    });
}

test "known items stay known" {
    const T, const n = .{ u16, rt(u8, 3) };
    try expect(@as(T, n) << 8 == 0x300);
}

test "a comptime var can be a target" {
    comptime var count, const n = .{ 1, rt(u8, 3) };
    count += 1;
    try expect(@sizeOf([count]u8) + n == 5);
}

test "the source is evaluated once" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            const a, const b = trace.pass('s', [2]u8, .{ 1, 2 });
            try expect(a + b == 3);
            try trace.expectOrder("s");
        }
    });
}

test "a finished tuple swaps two variables" {
    try both(struct {
        pub fn run() !void {
            var a = rt(u8, 1);
            var b = rt(u8, 2);
            const swapped = .{ b, a };
            a, b = swapped;
            try expect(a == 2 and b == 1);
        }
    });
}

test "a continue expression can destructure" {
    try both(struct {
        pub fn run() !void {
            var n: u8 = 250;
            var carry: u1 = 0;
            while (carry == 0) : (n, carry = @addWithOverflow(n, 4)) {}
            try expect(n == 2);
        }
    });
}
