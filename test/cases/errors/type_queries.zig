const Point = struct { x: u32, y: u8 = 1, comptime kind: u8 = 3 };
const Shape = union(enum) { circle: u32, square: u8 };
const Color = enum { red, green };
const Handle = opaque {};

export fn sizeOfType() void {
    _ = @sizeOf(type);
}

export fn sizeOfOpaque() void {
    _ = @sizeOf(Handle);
}

export fn alignmentOfNoreturn() void {
    _ = @alignOf(noreturn);
}

export fn bitSizeOfStruct() void {
    _ = @bitSizeOf(Point);
}

export fn bitSizeOfInferredEnums() void {
    _ = @bitSizeOf([2]Color);
}

export fn offsetInUnion() void {
    _ = @offsetOf(Shape, "circle");
}

export fn offsetOfUnknownField() void {
    _ = @offsetOf(Point, "z");
}

export fn offsetOfComptimeField() void {
    _ = @offsetOf(Point, "kind");
}

export fn fieldTypeInEnum() void {
    _ = @FieldType(Color, "red");
}

export fn hasFieldOfInteger() void {
    _ = @hasField(u8, "x");
}

export fn hasDeclOfInteger() void {
    _ = @hasDecl(u8, "x");
}

// error
//
// :7:17: error: no size available for comptime-only type 'type'
// :11:17: error: no size available for uninstantiable type 'type_queries.Handle'
// :4:16: note: opaque declared here
// :15:18: error: no align available for uninstantiable type 'noreturn'
// :19:20: error: no bit size available for type 'type_queries.Point'
// :1:15: note: struct declared here
// :23:20: error: no bit size available for type '[2]type_queries.Color'
// :27:19: error: expected struct type, found 'type_queries.Shape'
// :2:15: note: union declared here
// :31:26: error: no field named 'z' in struct 'type_queries.Point'
// :1:15: note: struct declared here
// :35:9: error: no offset available for comptime field
// :39:20: error: expected struct or union; found 'type_queries.Color'
// :3:15: note: enum declared here
// :43:19: error: type 'u8' does not support '@hasField'
// :47:18: error: expected struct, enum, union, or opaque; found 'u8'
