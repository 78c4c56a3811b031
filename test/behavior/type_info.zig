//! `@typeInfo` and the other questions one can ask of a type.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

const Sample = struct {
    id: u32,
    weight: f32 align(16) = 0.5,
    comptime version: u8 = 2,

    pub const limit = 9;
    const hidden = 1;

    pub fn method() void {}
};

test "types without parts have only a tag" {
    inline for (.{ type, void, bool, noreturn, comptime_int, comptime_float }) |T| {
        try expectItems(@tagName(@typeInfo(T)), @typeName(T));
    }
}

test "an integer has signedness and bits" {
    const info = @typeInfo(i37).int;
    try expect(info.signedness == .signed and info.bits == 37);
    try expect(@typeInfo(usize).int.bits == @bitSizeOf(*u8));
}

test "a float has bits" {
    try expect(@typeInfo(f80).float.bits == 80);
}

test "a pointer has a size and a child" {
    inline for (.{ *u8, [*]u8, []u8, [*c]u8 }, .{ .one, .many, .slice, .c }) |T, size| {
        try expect(@typeInfo(T).pointer.size == size and @typeInfo(T).pointer.child == u8);
    }
}

test "a pointer reports its attributes" {
    const attrs = @typeInfo(*align(2) const volatile u64).pointer.attrs;
    try expect(attrs.@"const" and attrs.@"volatile" and !attrs.@"allowzero" and attrs.@"align" == 2);
}

test "an alignment that was not written is null" {
    try expect(@typeInfo(*u64).pointer.attrs.@"align" == null);
    try expect(@typeInfo(Sample).@"struct".field_attrs[0].@"align" == null);
}

test "a sentinel is reached through an opaque pointer" {
    try expect(@typeInfo([:7]u16).pointer.sentinel() == 7);
    try expect(@typeInfo([2:1]u8).array.sentinel() == 1);
    try expect(@typeInfo([2]u8).array.sentinel_ptr == null);
}

test "arrays and vectors have a length and a child" {
    try expect(@typeInfo([3:0]u8).array.len == 3);
    const info = @typeInfo(@Vector(5, f16)).vector;
    try expect(info.len == 5 and info.child == f16);
}

test "optionals and error unions show what they wrap" {
    const info = @typeInfo(error{A}!?u8).error_union;
    try expect(info.error_set == error{A} and @typeInfo(info.payload).optional.child == u8);
}

test "an error set lists its names, and anyerror none" {
    try expectItems(@typeInfo(error{Only}).error_set.error_names.?[0], "Only");
    try expect(@typeInfo(anyerror).error_set.error_names == null);
}

test "a struct lists its fields in the order written" {
    const info = @typeInfo(Sample).@"struct";
    try expect(info.layout == .auto and info.backing_integer == null);
    try expect(info.field_types.len == 3 and info.field_types[1] == f32);
    try expectItems(info.field_names[1], "weight");
}

test "a struct field reports its default, alignment and comptime" {
    const attrs = @typeInfo(Sample).@"struct".field_attrs;
    try expect(attrs[0].default_value_ptr == null);
    try expect(attrs[1].defaultValue(f32) == 0.5 and attrs[1].@"align" == 16);
    try expect(attrs[2].@"comptime");
}

test "only public declarations are listed, in the order written" {
    const names = @typeInfo(Sample).@"struct".decl_names;
    try expect(names.len == 2);
    try expectItems(names[0], "limit");
    try expectItems(names[1], "method");
}

test "a packed struct reports its inferred backing integer" {
    const info = @typeInfo(packed struct { a: u3, b: bool }).@"struct";
    try expect(info.layout == .@"packed" and info.backing_integer == u4);
}

test "tuple fields are named by numbers" {
    const info = @typeInfo(struct { u8, bool }).@"struct";
    try expect(info.is_tuple);
    try expectItems(info.field_names[1], "1");
}

test "an enum lists names and values" {
    const info = @typeInfo(enum(i8) { low = -4, high, _ }).@"enum";
    try expect(info.tag_type == i8 and info.mode == .nonexhaustive);
    try expect(info.field_values[0] == -4 and info.field_values[1] == -3);
    try expectItems(info.field_names[1], "high");
}

test "a union reports its tag type only when it is tagged" {
    const Kind = enum { a, b };
    const info = @typeInfo(union(Kind) { a, b: u8 }).@"union";
    try expect(info.tag_type == Kind);
    try expect(info.field_types[0] == void and info.field_types[1] == u8);
    try expect(@typeInfo(union { a: u8, b: u16 }).@"union".tag_type == null);
}

test "a packed union reports its backing integer" {
    const info = @typeInfo(packed union(u8) { a: u8, b: i8 }).@"union";
    try expect(info.layout == .@"packed" and info.backing_integer == u8);
}

test "a function lists parameters and result" {
    const info = @typeInfo(fn (u8, noalias *u8) bool).@"fn";
    try expect(!info.is_generic and info.return_type == bool and info.attrs.@"callconv" == .auto);
    try expect(info.param_types[1] == *u8 and info.param_attrs[1].@"noalias");
}

test "what a generic function leaves open is null" {
    const ops = struct {
        fn pick(comptime T: type, _: T, _: anytype, _: u8) T {
            unreachable;
        }
    };
    const info = @typeInfo(@TypeOf(ops.pick)).@"fn";
    try expect(info.is_generic and info.return_type == null);
    try expect(info.param_types[0] == type and info.param_types[1] == null);
    try expect(info.param_types[2] == null and info.param_types[3] == u8);
}

test "an opaque type lists its declarations" {
    try expectItems(@typeInfo(opaque {
        pub const id = 1;
    }).@"opaque".decl_names[0], "id");
    try expect(@typeInfo(anyopaque) == .@"opaque");
}

test "field names can be read at run time" {
    const names = @typeInfo(Sample).@"struct".field_names;
    try expectItems(names[rt(usize, 2)], "version");
}

test "@hasDecl sees only public declarations, even in the same file" {
    try expect(@hasDecl(Sample, "limit") and @hasDecl(Sample, "method"));
    try expect(!@hasDecl(Sample, "hidden") and !@hasDecl(Sample, "id"));
}

test "@hasField sees fields and tags but not declarations" {
    try expect(@hasField(Sample, "version") and !@hasField(Sample, "limit"));
    try expect(@hasField(enum { a }, "a") and @hasField(union { a: u8 }, "a"));
}

test "@hasField knows tuple indices and the fields of arrays and slices" {
    try expect(@hasField(struct { u8 }, "0") and !@hasField(struct { u8 }, "1"));
    try expect(@hasField([2]u8, "len") and @hasField([]u8, "ptr") and !@hasField([2]u8, "ptr"));
}

test "@FieldType works on structs, unions and tuples" {
    try expect(@FieldType(Sample, "weight") == f32);
    try expect(@FieldType(union(enum) { a, b: u8 }, "a") == void);
    try expect(@FieldType(struct { u8, bool }, "1") == bool);
}

test "reflection visits every field of a value" {
    try both(struct {
        pub fn run() !void {
            var size = rt(struct { w: u8, h: u32 }, .{ .w = 2, .h = 3 });
            inline for (@typeInfo(@TypeOf(size)).@"struct".field_names) |name| @field(size, name) *= 2;
            try expect(size.w == 4 and size.h == 6);
        }
    });
}
