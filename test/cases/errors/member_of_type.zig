const Point = struct { x: u32, y: u8 = 1, comptime kind: u8 = 3 };
const Shape = union(enum) { circle: u32, square: u8 };
const Color = enum { red, green };

export fn missingInStruct() void {
    _ = Point.x;
}

export fn missingInEnum() void {
    _ = Color.blue;
}

export fn missingInUnion() void {
    _ = Shape.oval;
}

export fn missingInFile() void {
    _ = @This().nothing;
}

export fn ofInteger() void {
    _ = u8.max;
}

export fn ofArray() void {
    _ = ([3]u8).len;
}

export fn missingError() void {
    _ = (error{Full}).Empty;
}

export fn declLiteralOfStruct() void {
    const p: Point = .origin;
    _ = p;
}

export fn declLiteralOfSlice() void {
    const s: []const u8 = .empty;
    _ = s;
}

// error
//
// :6:14: error: struct 'member_of_type.Point' has no member named 'x'
// :1:15: note: struct declared here
// :10:15: error: enum 'member_of_type.Color' has no member named 'blue'
// :3:15: note: enum declared here
// :14:15: error: union 'member_of_type.Shape' has no member named 'oval'
// :2:15: note: union declared here
// :18:16: error: root source file struct 'member_of_type' has no member named 'nothing'
// :1:1: note: struct declared here
// :22:11: error: type 'u8' has no members
// :26:16: error: type '[3]u8' has no members
// :26:16: note: array values have 'len' member
// :30:22: error: no error named 'Empty' in 'error{Full}'
// :34:23: error: struct 'member_of_type.Point' has no member named 'origin'
// :1:15: note: struct declared here
// :39:28: error: type '[]const u8' has no members
// :39:28: note: slice values have 'len' and 'ptr' members
