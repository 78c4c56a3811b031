const Point = struct { x: u32, y: u8 = 1, comptime kind: u8 = 3 };
const Shape = union(enum) { circle: u32, square: u8 };

fn runtime(comptime T: type) T {
    var value: T = undefined;
    _ = &value;
    return value;
}

export fn missingFields() void {
    _ = struct { a: u8, b: u8 }{};
}

export fn missingFieldInPlace() void {
    var p: Point = .{ .y = 1 };
    _ = &p;
}

export fn unknownField() void {
    _ = Point{ .x = 1, .z = 1 };
}

export fn otherValueForComptimeField() void {
    _ = Point{ .x = 1, .kind = 1 };
}

export fn runtimeValueForComptimeField() void {
    _ = Point{ .x = 1, .kind = runtime(u8) };
}

export fn ofInteger() void {
    _ = u8{ .x = 1 };
}

export fn ofArray() void {
    const Pair = [2]u8;
    _ = Pair{ .x = 1 };
}

export fn runtimePartOfComptimeOnlyStruct() void {
    _ = struct { T: type, n: u8 }{ .T = u8, .n = runtime(u8) };
}

export fn assignToConstant() void {
    const p: Point = .{ .x = 1 };
    p = .{ .x = 2 };
}

export fn addressForInteger() void {
    const n: u8 = &.{ .x = 1 };
    _ = n;
}

export fn emptyUnion() void {
    _ = Shape{};
}

export fn twoUnionFields() void {
    _ = Shape{ .circle = 1, .square = 2 };
}

export fn twoUnionFieldsInPlace() void {
    var shape: Shape = .{ .circle = 1, .square = 2 };
    _ = &shape;
}

export fn uninstantiableUnionField() void {
    _ = union(enum) { a: u8, never: noreturn }{ .never = undefined };
}

export fn unionInitOfStruct() void {
    _ = @unionInit(Point, "x", 1);
}

export fn unionInitOfUnknownField() void {
    _ = @unionInit(Shape, "oval", 1);
}

comptime {
    _ = (?struct { x: u8 }){ .x = 1 };
}

// error
//
// :11:32: error: missing struct field: a
// :11:32: note: missing struct field: b
// :11:9: note: struct declared here
// :15:21: error: missing struct field: x
// :1:15: note: struct declared here
// :20:25: error: no field named 'z' in struct 'struct_literals.Point'
// :1:15: note: struct declared here
// :24:32: error: value stored in comptime field does not match the default value of the field
// :28:39: error: unable to resolve comptime value
// :28:39: note: value stored to a comptime field must be comptime-known
// :32:11: error: type 'u8' does not support struct initialization syntax
// :37:13: error: type '[2]u8' does not support struct initialization syntax
// :41:57: error: unable to resolve comptime value
// :41:57: note: initializer of comptime-only struct 'struct_literals.runtimePartOfComptimeOnlyStruct__struct_0' must be comptime-known
// :41:18: note: struct requires comptime because of this field
// :41:18: note: types are not available at runtime
// :46:10: error: cannot assign to constant
// :50:21: error: expected type 'u8', found pointer
// :50:21: note: address-of operator always returns a pointer
// :55:14: error: union initializer must initialize one field
// :59:14: error: union initialization expects exactly one field
// :63:25: error: cannot initialize multiple union fields at once; unions can only have one active field
// :63:41: note: additional initializer here
// :2:15: note: union declared here
// :68:47: error: cannot initialize union field with uninstantiable type 'noreturn'
// :68:9: note: union declared here
// :72:20: error: expected union type, found 'struct_literals.Point'
// :1:15: note: struct declared here
// :76:27: error: no field named 'oval' in union 'struct_literals.Shape'
// :2:15: note: union declared here
// :80:28: error: type '?struct_literals.comptime__struct_0' does not support struct initialization syntax
