const Tag = enum { none, byte, never };
const Tagged = union(Tag) {
    none: void,
    byte: u8,
    never: noreturn,
};
const Bare = union { none: void };
const Open = enum(u8) { none, _ };
const OpenTagged = union(Open) { none: void };
const absent = .absent;

export fn noSuchField() void {
    _ = @as(Tag, absent);
}

export fn needsPayload() void {
    _ = @as(Tagged, Tag.byte);
}

export fn hasNoValue() void {
    _ = @as(Tagged, Tag.never);
}

export fn runtimeTag(from: *const Tag) void {
    _ = @as(Tagged, from.*);
}

export fn untagged() void {
    _ = @as(Bare, Tag.none);
}

export fn runtimeOpenTag(from: *const Open) void {
    _ = @as(OpenTagged, from.*);
}

export fn unnamedTag() void {
    _ = @as(OpenTagged, @as(Open, @fromBackingInt(7)));
}

export fn foreignTag(from: *const Tagged) void {
    _ = @as(Open, from.*);
}

// error
//
// :13:18: error: no field named 'absent' in enum 'coerce_enum_or_union.Tag'
// :1:13: note: enum declared here
// :17:24: error: coercion from enum 'coerce_enum_or_union.Tag' to union 'coerce_enum_or_union.Tagged' must initialize 'u8' field 'byte'
// :4:5: note: field 'byte' declared here
// :2:16: note: union declared here
// :21:24: error: cannot initialize union field with uninstantiable type 'noreturn'
// :5:5: note: field 'never' declared here
// :2:16: note: union declared here
// :25:25: error: runtime coercion from enum 'coerce_enum_or_union.Tag' to union 'coerce_enum_or_union.Tagged' which has non-void fields
// :4:5: note: field 'byte' has type 'u8'
// :5:5: note: field 'never' has uninstantiable type 'noreturn'
// :2:16: note: union declared here
// :29:22: error: expected type 'coerce_enum_or_union.Bare', found 'coerce_enum_or_union.Tag'
// :29:22: note: cannot coerce enum to untagged union
// :1:13: note: enum declared here
// :7:14: note: union declared here
// :33:29: error: runtime coercion to union 'coerce_enum_or_union.OpenTagged' from non-exhaustive enum
// :8:14: note: enum declared here
// :37:25: error: union 'coerce_enum_or_union.OpenTagged' has no tag with value '@fromBackingInt(7)'
// :9:20: note: union declared here
// :41:23: error: expected type 'coerce_enum_or_union.Open', found 'coerce_enum_or_union.Tagged'
// :2:16: note: union declared here
// :8:14: note: enum declared here
