const Point = struct { x: u32, y: u8 = 1, comptime kind: u8 = 3 };
const Shape = union(enum) { circle: u32, square: u8 };
const Color = enum { red, green };

fn runtime(comptime T: type) T {
    var value: T = undefined;
    _ = &value;
    return value;
}

export fn ofManyPointer() void {
    _ = runtime([*]Point).x;
}

export fn ofDoublePointer() void {
    _ = runtime(**Point).x;
}

export fn ofOptional() void {
    _ = runtime(?Point).x;
}

export fn ofErrorUnion() void {
    _ = runtime(anyerror!Point).x;
}

export fn ofEnum() void {
    _ = runtime(Color).red;
}

export fn lengthOfVector() void {
    _ = runtime(@Vector(2, u8)).len;
}

export fn ofSlice() void {
    _ = runtime([]u8).size;
}

export fn pointerOfArray() void {
    _ = runtime([2]u8).ptr;
}

export fn missingInStruct() void {
    _ = runtime(Point).z;
}

export fn missingInUnion() void {
    _ = runtime(Shape).z;
}

export fn missingInTuple() void {
    _ = runtime(struct { u8 }).z;
}

export fn pastTuple() void {
    _ = runtime(struct { u8 }).@"1";
}

export fn inactiveField() void {
    const shape: Shape = .{ .circle = 1 };
    _ = shape.square;
}

export fn writeInactiveField() void {
    comptime var shape: Shape = .{ .circle = 1 };
    shape.square = 1;
}

export fn writeFieldOfUndefinedUnion() void {
    comptime var shape: Shape = undefined;
    shape.square = 1;
}

export fn throughUndefinedPointer() void {
    const p: *const Point = undefined;
    _ = p.x;
}

// error
//
// :12:26: error: type '[*]member_access.Point' does not support field access
// :16:25: error: type '**member_access.Point' does not support field access
// :20:24: error: optional type '?member_access.Point' does not support field access
// :20:24: note: consider using '.?', 'orelse', or 'if'
// :24:32: error: error union type 'anyerror!member_access.Point' does not support field access
// :24:32: note: consider using 'try', 'catch', or 'if'
// :28:23: error: type 'member_access.Color' does not support field access
// :3:15: note: enum declared here
// :32:32: error: type '@Vector(2, u8)' does not support field access
// :36:23: error: no member named 'size' in '[]u8'
// :40:24: error: no member named 'ptr' in '[2]u8'
// :44:24: error: no field named 'z' in struct 'member_access.Point'
// :1:15: note: struct declared here
// :48:24: error: no field named 'z' in union 'member_access.Shape'
// :2:15: note: union declared here
// :52:32: error: no field named 'z' in tuple 'struct { u8 }'
// :56:32: error: index '1' out of bounds of tuple 'struct { u8 }'
// :61:14: error: access of union field 'square' while field 'circle' is active
// :2:15: note: union declared here
// :66:10: error: access of union field 'square' while field 'circle' is active
// :2:15: note: union declared here
// :71:10: error: use of undefined value here causes illegal behavior
// :76:10: error: use of undefined value here causes illegal behavior
