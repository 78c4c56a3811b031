//! When two types are the same, and what a container captures.

const support = @import("support.zig");
const expect = support.expect;
const rt = support.rt;

fn Box(comptime T: type) type {
    return struct { item: T };
}

fn Holding(comptime value: anytype) type {
    return struct {
        const held = value;
    };
}

test "two declarations with the same fields are different types" {
    try expect(struct { n: u8 } != struct { n: u8 });
    try expect(enum { a } != enum { a });
    try expect(opaque {} != opaque {});
}

test "derived types are the same when their parts are" {
    try expect(?[]const [2]u8 == ?[]const [1 + 1]u8);
    try expect(anyerror!u8 == anyerror!u8);
    try expect(@Vector(2, u8) != [2]u8);
}

test "equal arguments give the same container" {
    try expect(Box(u8) == Box(u8));
    try expect(Box(u8) != Box(i8));
    try expect(Box(Box(u8)) == Box(Box(u8)));
}

test "an argument that is not captured does not split the type" {
    const ops = struct {
        fn Plain(comptime n: u8) type {
            _ = n;
            return struct { x: u8 };
        }
    };
    try expect(ops.Plain(1) == ops.Plain(2));
}

test "identity follows the captured value, not the argument" {
    const ops = struct {
        fn Rounded(comptime n: u8) type {
            const len = n / 4;
            return struct { row: [len]u8 };
        }
    };
    try expect(ops.Rounded(4) == ops.Rounded(7));
    try expect(ops.Rounded(7) != ops.Rounded(8));
}

test "a capture used only in a method still splits the type" {
    const ops = struct {
        fn Counter(comptime step: u8) type {
            return struct {
                fn get() u8 {
                    return step;
                }
            };
        }
    };
    try expect(ops.Counter(1) != ops.Counter(2));
    try expect(ops.Counter(2).get() == 2);
}

test "the type of a captured value is part of the identity" {
    try expect(Holding(@as(u8, 1)) != Holding(@as(u16, 1)));
    try expect(Holding(1) == Holding(2 - 1));
}

test "captured aggregates and strings compare by content" {
    try expect(Holding([2]u8{ 1, 2 }) == Holding([1]u8{1} ++ [1]u8{2}));
    try expect(Holding("ab") == Holding("a" ++ "b"));
    try expect(Holding("ab") != Holding("ac"));
}

test "an inner container captures through an outer one" {
    const ops = struct {
        fn Outer(comptime T: type) type {
            return struct {
                const Inner = struct { item: T };
            };
        }
    };
    try expect(ops.Outer(u8).Inner != ops.Outer(u16).Inner);
    try expect(@FieldType(ops.Outer(u16).Inner, "item") == u16);
}

test "each iteration of an inline loop captures its own value" {
    comptime var types: [2]type = undefined;
    inline for (&types, 0..) |*T, i| T.* = struct {
        const index = i;
    };
    try expect(types[0] != types[1] and types[1].index == 1);
}

test "a container can use the type of a run-time local" {
    const n = rt(u16, 5);
    const Same = struct { value: @TypeOf(n) };
    try expect((Same{ .value = n }).value == 5);
}

test "enums, unions and opaques capture too" {
    const ops = struct {
        fn Tag(comptime first: u8) type {
            return enum(u8) { a = first, b };
        }
        fn Either(comptime T: type) type {
            return union { item: T };
        }
        fn Handle(comptime T: type) type {
            return opaque {
                const Target = T;
            };
        }
    };
    try expect(@backingInt(ops.Tag(5).b) == 6);
    try expect(ops.Either(u8) != ops.Either(i8));
    try expect(ops.Handle(u8) != ops.Handle(i8));
}

test "a generic type can name itself through its function" {
    const ops = struct {
        fn Node(comptime T: type) type {
            return struct { item: T, next: ?*const Node(T) = null };
        }
    };
    const list: ops.Node(u8) = .{ .item = 1, .next = &.{ .item = rt(u8, 2) } };
    try expect(list.next.?.item == 2);
}

test "a written alignment makes a different pointer type, even when it is natural" {
    try expect(*u32 != *align(@alignOf(u32)) u32);
}

test "one anonymous literal has one type for the same field types" {
    const ops = struct {
        fn wrap(n: anytype) type {
            return @TypeOf(.{ .n = n });
        }
    };
    try expect(ops.wrap(1) == ops.wrap(1));
    try expect(ops.wrap(1) != ops.wrap(2));
}

test "a type built twice at one place from equal parts is the same" {
    const ops = struct {
        fn Built(comptime _: u8, comptime T: type) type {
            return @Struct(.auto, null, &.{"x"}, &.{T}, &.{.{}});
        }
    };
    try expect(ops.Built(1, u8) == ops.Built(2, u8));
    try expect(ops.Built(1, u8) != ops.Built(1, u16));
}
