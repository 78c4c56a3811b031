export fn stillOptional(from: *const ?u8) void {
    _ = @as(u8, from.*);
}

export fn stillErrorUnion(from: *const anyerror!u8) void {
    _ = @as(u8, from.*);
}

export fn widerOptional(from: *const ?u8) void {
    _ = @as(?u16, from.*);
}

export fn widerErrorUnion(from: *const anyerror!u8) void {
    _ = @as(anyerror!u16, from.*);
}

export fn narrowerPayload(from: *const u16) void {
    _ = @as(?u8, from.*);
}

export fn missingMembers(from: *const error{ A, B, C }) void {
    _ = @as(error{A}, from.*);
}

export fn fromGlobalSet(from: *const anyerror) void {
    _ = @as(error{A}!void, from.*);
}

export fn undefinedError() void {
    _ = @as(anyerror!void, @as(anyerror, undefined));
}

// error
//
// :2:21: error: expected type 'u8', found '?u8'
// :2:21: note: cannot convert optional to payload type
// :2:21: note: consider using '.?', 'orelse', or 'if'
// :6:21: error: expected type 'u8', found 'anyerror!u8'
// :6:21: note: cannot convert error union to payload type
// :6:21: note: consider using 'try', 'catch', or 'if'
// :10:23: error: expected type '?u16', found '?u8'
// :10:23: note: optional type child 'u8' cannot cast into optional type child 'u16'
// :14:31: error: expected type 'anyerror!u16', found 'anyerror!u8'
// :14:31: note: error union payload 'u8' cannot cast into error union payload 'u16'
// :18:22: error: expected type '?u8', found 'u16'
// :18:22: note: unsigned 8-bit int cannot represent all possible unsigned 16-bit values
// :22:27: error: expected type 'error{A}', found 'error{A,B,C}'
// :22:27: note: 'error.B' not a member of destination error set
// :22:27: note: 'error.C' not a member of destination error set
// :26:32: error: expected type 'error{A}!void', found 'anyerror'
// :26:32: note: global error set cannot cast into a smaller set
// :30:28: error: use of undefined value here causes illegal behavior
