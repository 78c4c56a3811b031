//! What is not analysed until it is used, and cycles that are therefore allowed.

const support = @import("support.zig");
const expect = support.expect;
const expectError = support.expectError;
const rt = support.rt;

test "an unused declaration is not analysed" {
    const space = struct {
        const broken = @compileError("unused");
        const fine = 1;
        fn never() void {
            @compileError("unused");
        }
    };
    try expect(space.fine == 1);
}

test "asking about a declaration does not analyse it" {
    const space = struct {
        pub const broken = @compileError("unused");
    };
    try expect(@hasDecl(space, "broken"));
    try expect(@typeInfo(space).@"struct".decl_names.len == 1);
}

test "the type of a function does not need its body" {
    const space = struct {
        fn never() u8 {
            @compileError("unused");
        }
    };
    try expect(@TypeOf(space.never) == fn () u8);
}

test "pointing to a container or reading its declarations does not analyse its fields" {
    const Broken = struct {
        field: @compileError("unused"),
        const fine = 2;
    };
    const ptr: ?*Broken = null;
    try expect(ptr == null and Broken.fine == 2);
}

test "a method is analysed only for the instances that call it" {
    const ops = struct {
        fn Box(comptime T: type) type {
            return struct {
                item: T,
                fn negated(box: @This()) T {
                    return -box.item;
                }
            };
        }
    };
    try expect(rt(ops.Box(bool), .{ .item = true }).item);
    try expect(rt(ops.Box(i8), .{ .item = 1 }).negated() == -1);
}

test "a default may use the size of its own struct" {
    const Sized = struct { size: u32 = @sizeOf(@This()), rest: [3]u32 = @splat(0) };
    try expect(rt(Sized, .{}).size == 16);
}

test "a field may point to a function that takes and returns its struct" {
    const Step = struct {
        n: u8,
        next: *const fn (@This()) @This(),
        fn bump(step: @This()) @This() {
            return .{ .n = step.n + 1, .next = step.next };
        }
    };
    const step = rt(Step, .{ .n = 1, .next = Step.bump });
    try expect(step.next(step).n == 2);
}

test "two types may refer to each other when one uses a pointer" {
    const space = struct {
        const Owner = struct { pet: Pet };
        const Pet = struct { owner: ?*Owner, age: u8 };
    };
    var owner: space.Owner = .{ .pet = .{ .owner = null, .age = rt(u8, 3) } };
    owner.pet.owner = &owner;
    try expect(owner.pet.owner.?.pet.age == 3);
}

test "a field type may come from a declaration of the same struct" {
    const Buffer = struct {
        bytes: [capacity]u8,
        kind: Kind,
        const capacity = 2 * @sizeOf(Kind);
        const Kind = enum(u16) { raw };
    };
    try expect(@sizeOf(Buffer) == 6);
}

test "a declaration may be a value of its own container" {
    const Color = struct {
        level: u8,
        const black: @This() = .{ .level = 0 };
        const ramp = [_]@This(){ black, .{ .level = @sizeOf(@This()) } };
    };
    try expect(Color.ramp[1].level == 1);
}

test "a default may point to a constant of its own struct" {
    const Chain = struct {
        next: ?*const @This() = &end,
        const end: @This() = .{ .next = null };
    };
    try expect(rt(Chain, .{}).next.?.next == null);
}

test "a union may hold a slice of itself" {
    const Json = union(enum) { n: u8, list: []const @This() };
    const json = rt(Json, .{ .list = &.{ .{ .n = 1 }, .{ .list = &.{} } } });
    try expect(json.list[0].n == 1 and json.list[1].list.len == 0);
}

test "a function may mention its own address" {
    const ops = struct {
        fn self() *const anyopaque {
            return &self;
        }
    };
    try expect(ops.self() == @as(*const anyopaque, &ops.self));
}

test "the layout of a struct does not need the inferred errors of its methods" {
    const Reader = struct {
        left: u8,
        fn take(reader: *@This()) !u8 {
            if (reader.left < @sizeOf(@This())) return error.End;
            return reader.left;
        }
    };
    var reader = rt(Reader, .{ .left = 0 });
    try expectError(error.End, reader.take());
}
