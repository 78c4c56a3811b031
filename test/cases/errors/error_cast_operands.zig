export fn codeZero() void {
    _ = @errorFromInt(0);
}

export fn toInteger() void {
    _ = @as(u8, @errorCast(error.Lost));
}

export fn disjointSets() void {
    _ = @as(error{Found}, @errorCast(error.Lost));
}

export fn notAMember() void {
    _ = @as(error{Found}, @errorCast(@as(anyerror, error.Lost)));
}

export fn unionToSet(e: *anyerror!u8) void {
    _ = @as(error{Found}, @errorCast(e.*));
}

export fn differentPayloads(e: *anyerror!u8) void {
    _ = @as(error{Found}!u16, @errorCast(e.*));
}

// error
//
// :2:23: error: integer value '0' represents no error
// :6:17: error: expected error set or error union type, found 'int'
// :10:27: error: error sets 'error{Lost}' and 'error{Found}' have no common errors
// :14:27: error: 'error.Lost' not a member of error set 'error{Found}'
// :18:27: error: cannot cast an error union type to error set
// :22:31: error: payload types of error unions must match
// :22:31: note: destination payload is 'u16'
// :22:31: note: operand payload is 'u8'
