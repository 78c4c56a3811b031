//! Types with one value, and types with none.

const support = @import("support.zig");
const Trace = support.Trace;
const both = support.both;
const expect = support.expect;
const rt = support.rt;

const Empty = struct {};

test "types with one value have size zero" {
    inline for (.{
        void,
        u0,
        Empty,
        [0]u64,
        [9]void,
        struct { a: u0, b: Empty },
        enum { only },
        union(enum) { only },
        packed struct {},
        extern struct {},
        @Vector(0, u8),
    }) |T| try expect(@sizeOf(T) == 0);
}

test "a run-time u0 is known to be zero" {
    const zero = rt(u0, 0);
    try expect(@sizeOf([zero]u8) == 0);
    try expect(zero + zero == 0 and @clz(zero) == 0 and ~zero == 0);
}

test "void values are equal" {
    try both(struct {
        pub fn run() !void {
            try expect(rt(void, {}) == {});
        }
    });
}

test "a call that returns a zero-bit value still runs" {
    try both(struct {
        pub fn run() !void {
            var trace: Trace = .{};
            const row = [_]u0{ trace.pass('a', u0, 0), trace.pass('b', u0, 0) };
            try expect(row[1] == 0);
            try trace.expectOrder("ab");
        }
    });
}

test "a slice of zero-bit items has a length" {
    try both(struct {
        pub fn run() !void {
            var row: [5]Empty = @splat(.{});
            var count: u8 = 0;
            for (rt([]Empty, &row)[rt(usize, 2)..]) |_| count += 1;
            try expect(count == 3);
        }
    });
}

test "a pointer to a zero-bit type is a real pointer" {
    try both(struct {
        pub fn run() !void {
            var nothing: u0 = 0;
            const ptr = rt(?*u0, &nothing);
            ptr.?.* = 0;
            try expect(ptr != null and @sizeOf(*u0) == @sizeOf(usize));
        }
    });
}

test "a zero-bit field leads back to its parent" {
    try both(struct {
        pub fn run() !void {
            const Owner = struct { id: u32, hook: Empty = .{} };
            var owner = rt(Owner, .{ .id = 8 });
            const found: *Owner = @alignCast(@fieldParentPtr("hook", &owner.hook));
            try expect(found.id == 8);
        }
    });
}

test "an empty array keeps the alignment of its element" {
    try expect(@alignOf([0]u32) == @alignOf(u32));
    try expect(@sizeOf(struct { a: u8, b: [0]u32 }) == @alignOf(u32));
}

test "memory builtins accept zero-bit items" {
    try both(struct {
        pub fn run() !void {
            var row: [3]u0 = undefined;
            @memset(&row, 0);
            @memcpy(row[0..rt(usize, 2)], &[_]u0{ 0, 0 });
            try expect(row[rt(usize, 1)] == 0);
        }
    });
}

test "a union of zero-bit fields is only its tag" {
    try both(struct {
        pub fn run() !void {
            const Signal = union(enum) { a: u0, b: Empty, c };
            try expect(@sizeOf(Signal) == 1);
            try expect(rt(Signal, .{ .b = .{} }) == .b);
        }
    });
}

test "an empty enum is backed by noreturn" {
    try expect(@typeInfo(enum {}).@"enum".tag_type == noreturn);
}

test "an optional of a type with no values is known to be null" {
    if (rt(?noreturn, null)) |_| @compileError("there is no payload");
    try expect(rt(?enum {}, null) == null);
}

test "an error union of noreturn is always an error" {
    const ops = struct {
        fn fail(n: u8) error{ Low, High }!noreturn {
            return if (n < 5) error.Low else error.High;
        }
    };
    const err = ops.fail(rt(u8, 9)) catch |err| err;
    try expect(err == error.High);
}

test "a prong for a noreturn field is not analysed" {
    const Outcome = union(enum) { value: u8, never: noreturn };
    try expect(switch (rt(Outcome, .{ .value = 2 })) {
        .value => |n| n == 2,
        .never => @compileError("cannot be active"),
    });
}

test "a struct with a noreturn field has no values" {
    const Never = struct { n: u8, never: noreturn };
    const Outcome = union(enum) { value: u8, never: Never };
    try expect(rt(Outcome, .{ .value = 1 }) == .value);
    try expect(rt(?Never, null) == null);
}

test "an opaque type is used through pointers and has methods" {
    try both(struct {
        pub fn run() !void {
            const Handle = opaque {
                fn read(handle: *const @This()) u8 {
                    return @as(*const u8, @ptrCast(handle)).*;
                }
            };
            const n = rt(u8, 6);
            const handle: *const Handle = @ptrCast(&n);
            try expect(handle.read() == 6);
        }
    });
}
