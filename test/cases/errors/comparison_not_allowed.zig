const Point = struct { x: u8 };
const Colour = enum { red, green };
const Word = union { whole: u16, half: u8 };

export fn nullAndInteger(a: u8) void {
    _ = a == null;
}

export fn structs(p: *Point) void {
    _ = p.* == p.*;
}

export fn slices(s: *[]u8) void {
    _ = s.* != s.*;
}

export fn orderedEnums(c: *Colour) void {
    _ = c.* < c.*;
}

export fn orderedPointers(p: *u8) void {
    _ = p >= p;
}

export fn orderedOptionals(a: *?u8) void {
    _ = a.* < a.*;
}

export fn errorUnionAndPayload(a: *anyerror!u8) void {
    _ = a.* == 1;
}

export fn untaggedUnion(w: *Word) void {
    _ = w.* == .whole;
}

// error
//
// :6:11: error: comparison of 'u8' with null
// :10:13: error: operator == not allowed for type 'comparison_not_allowed.Point'
// :1:15: note: struct declared here
// :14:13: error: operator != not allowed for type '[]u8'
// :18:13: error: operator < not allowed for type 'comparison_not_allowed.Colour'
// :2:16: note: enum declared here
// :22:11: error: operator >= not allowed for type '*u8'
// :26:13: error: operator < not allowed for type '?u8'
// :30:13: error: operator == not allowed for type 'anyerror!u8'
// :34:10: error: comparison of union and enum literal is only valid for tagged union types
// :3:14: note: union 'comparison_not_allowed.Word' is not a tagged union
