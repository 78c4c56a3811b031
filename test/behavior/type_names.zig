//! `@typeName`.

const support = @import("support.zig");
const expect = support.expect;
const expectItems = support.expectItems;

const Point = struct {
    x: u8,
    const Axis = enum { x };
};
const Alias = Point;
const Handle = opaque {};

fn Grid(comptime T: type, comptime side: usize) type {
    return struct { cells: [side]T };
}

fn Flagged(comptime on: bool, comptime mode: Point.Axis) type {
    return union { cell: if (on and mode == .x) u8 else u16 };
}

/// Containers are named after their file, whose own name depends on where the module's root is.
const file = @typeName(@This());

test "a primitive is named as it is written" {
    try expectItems(@typeName(u13), "u13");
    try expectItems(@typeName(c_ulong), "c_ulong");
    try expectItems(@typeName(comptime_float), "comptime_float");
    try expectItems(@typeName(anyopaque), "anyopaque");
}

test "a name is a string literal" {
    try expect(@TypeOf(@typeName(bool)) == *const [4:0]u8);
}

test "the types of null, undefined and enum literals are named by expressions" {
    try expectItems(@typeName(@TypeOf(null)), "@TypeOf(null)");
    try expectItems(@typeName(@TypeOf(undefined)), "@TypeOf(undefined)");
    try expectItems(@typeName(@TypeOf(.x)), "@EnumLiteral()");
}

test "pointer names show size and sentinel" {
    try expectItems(@typeName([*:0]const u8), "[*:0]const u8");
    try expectItems(@typeName([]*[*c]u8), "[]*[*c]u8");
    try expectItems(@typeName([:null]?*u8), "[:null]?*u8");
}

test "pointer attributes have a fixed order" {
    try expectItems(@typeName(*allowzero align(2) const volatile u32), "*allowzero align(2) const volatile u32");
}

test "a bit pointer shows its offset and host size" {
    try expectItems(@typeName(*align(2:3:2) u4), "*align(2:3:2) u4");
}

test "array and vector names show their length" {
    try expectItems(@typeName([2][3:7]u8), "[2][3:7]u8");
    try expectItems(@typeName(@Vector(4, f32)), "@Vector(4, f32)");
}

test "an error set lists its names in order" {
    try expectItems(@typeName(error{ Zeta, Alpha }!?u8), "error{Alpha,Zeta}!?u8");
}

test "a function type lists parameter types without names" {
    try expectItems(@typeName(fn (a: u8, noalias b: *u8) void), "fn (u8, noalias *u8) void");
    try expectItems(@typeName(fn (comptime type, anytype) u8), "fn (comptime type, anytype) u8");
}

test "a tuple lists its types and comptime values" {
    try expectItems(@typeName(struct { u8, bool }), "struct { u8, bool }");
    try expectItems(@typeName(@TypeOf(.{5})), "struct { comptime comptime_int = 5 }");
}

test "a container is named after the declaration it initialises" {
    try expectItems(@typeName(Point), file ++ ".Point");
    try expectItems(@typeName(Handle), file ++ ".Handle");
}

test "a nested container has the path of its parents" {
    try expectItems(@typeName(Point.Axis), file ++ ".Point.Axis");
}

test "an alias does not rename" {
    try expectItems(@typeName(Alias), file ++ ".Point");
}

test "a returned container is named after the call" {
    try expectItems(@typeName(Grid(?u8, 3)), file ++ ".Grid(?u8,3)");
    try expectItems(@typeName(Flagged(true, .x)), file ++ ".Flagged(true,.x)");
}

test "a local container is named after its function and constant" {
    const name = @typeName(local());
    try expectItems(name, file ++ ".local.Inner");
}

fn local() type {
    const Inner = struct {};
    return Inner;
}

test "a file is named without its extension" {
    try expectItems(file[file.len - "type_names".len ..], "type_names");
}
