//! Optional values and pointers.

const support = @import("support.zig");
const Trace = support.Trace;
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "zero and false are not null" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(?u8, 0) != null);
            try expect(rt(?bool, false) != null);
            try expect(null == rt(?u8, null));
        }
    });
}

test "orelse evaluates its right side only for null" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            try expect((rt(?u8, 1) orelse trace.pass('a', u8, 9)) == 1);
            try expect((rt(?u8, null) orelse trace.pass('b', u8, 9)) == 9);
            try trace.expectOrder("b");
        }
    });
}

test "orelse chains to the first value" {
    try both(struct {
        pub fn run() !void {
            try expect((rt(?u8, null) orelse rt(?u8, 2) orelse 3) == 2);
        }
    });
}

test "orelse may leave a loop" {
    try both(struct {
        pub fn run() !void {
            var sum: u8 = 0;
            for (rt([4]?u8, .{ 1, null, 2, 4 })) |item| sum += item orelse continue;
            try expect(sum == 7);
        }
    });
}

test "if captures the payload by value or by pointer" {
    try both(struct {
        pub fn run() !void {
            var slot = rt(?u8, 3);
            if (slot) |*n| n.* += 1;
            try expect(if (slot) |n| n == 4 else false);
        }
    });
}

test "the unwrapped payload can be assigned and addressed" {
    try both(struct {
        pub fn run() !void {
            var slot = rt(?[2]u8, .{ 1, 2 });
            slot.?[0] = 5;
            const payload = &slot.?;
            payload[1] = 6;
            try expectItems(slot.?, .{ 5, 6 });
        }
    });
}

test "the address of orelse is the payload or the fallback" {
    try both(struct {
        pub fn run() !void {
            var slot = rt(?u8, 1);
            var spare: u8 = 0;
            (slot orelse spare) = 7;
            slot = null;
            (slot orelse spare) = 8;
            try expect(spare == 8 and slot == null);
        }
    });
}

test "an optional compares with a plain value" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(?u8, 4) == 4);
            try expect(rt(?u8, null) != rt(u8, 0));
            try expect(rt(u8, 5) != rt(?u8, 4));
        }
    });
}

test "two optionals are equal when both are null or both payloads are" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(?i32, null) == rt(?i32, null));
            try expect(rt(?i32, 1) == rt(?i32, 1));
            try expect(rt(?i32, 1) != rt(?i32, 2));
            try expect(rt(?i32, 0) != rt(?i32, null));
        }
    });
}

test "a stale payload does not affect equality" {
    try both(struct {
        pub fn run() !void {
            var a = rt(?u32, 1);
            var b = rt(?u32, 2);
            a = null;
            b = null;
            try expect(a == b);
        }
    });
}

test "nested optionals tell their two nulls apart" {
    try both(struct {
        pub fn run() !void {
            const inner = rt(??u8, @as(?u8, null));
            try expect(inner != null and inner.? == null);
            try expect(rt(??u8, null) == null);
            try expect(rt(??u8, 3).?.? == 3);
        }
    });
}

test "an optional pointer or slice needs no flag" {
    try expect(@sizeOf(?*u8) == @sizeOf(*u8));
    try expect(@sizeOf(?[]u8) == @sizeOf([]u8));
    try expect(@sizeOf(?*const fn () void) == @sizeOf(usize));
}

test "a doubly optional pointer needs a flag" {
    try both(struct {
        pub fn run() !void {
            try expect(@sizeOf(??*u8) == 2 * @sizeOf(usize));
            try expect(rt(??*u8, @as(?*u8, null)) != null);
        }
    });
}

test "an empty slice is not null" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(?[]const u8, "") != null);
            try expect(rt(?[]const u8, &.{}) != null);
            try expect(rt(?[]const u8, null) == null);
        }
    });
}

test "an optional pointer compares with a plain one" {
    try both(struct {
        pub fn run() !void {
            var n: u8 = 0;
            try expect(rt(?*u8, &n) == &n);
            try expect(rt(?*u8, null) != &n);
        }
    });
}

test "an optional error takes no more room than the error" {
    try both(struct {
        pub fn run() !void {
            try expect(@sizeOf(?anyerror) == @sizeOf(anyerror));
            var slot = rt(?anyerror, null);
            try expect(slot == null);
            slot = error.Late;
            try expect(slot.? == error.Late);
        }
    });
}

test "an optional of a zero-bit type is only a flag" {
    try both(struct {
        pub fn run() !void {
            try expect(@sizeOf(?void) == 1);
            try expect(rt(?void, {}) != null);
            try expect(rt(?u0, null) == null);
            try expect(rt(?u0, 0).? == 0);
        }
    });
}

test "a struct literal initialises an optional in place" {
    try both(struct {
        pub fn run() !void {
            var slot: ?struct { a: u8, b: u64 } = null;
            slot = .{ .a = rt(u8, 1), .b = 2 };
            try expect(slot.?.a == 1 and slot.?.b == 2);
        }
    });
}

test "an undefined payload is still not null" {
    try both(struct {
        pub fn run() !void {
            var slot = rt(?u32, null);
            slot = @as(u32, undefined);
            try expect(slot != null);
        }
    });
}

test "an optional enum compares with a literal" {
    try both(struct {
        pub fn run() !void {
            const Axis = enum { x, y };
            try expect(rt(?Axis, .y) == .y);
            try expect(rt(?Axis, null) != .x);
        }
    });
}

test "an optional can hold a type" {
    const Maybe: ?type = u8;
    const None: ?type = null;
    try expect(Maybe.? == u8 and (None orelse bool) == bool);
    try expect(Maybe != None);
}

test "a known optional leaves the other branch unanalysed" {
    const some: ?u8 = 1;
    try expect((some orelse @compileError("not null")) == 1);
    if (@as(?u8, null)) |_| @compileError("null");
}
