export fn intCastOfFloat(a: f32) void {
    _ = @as(u8, @intCast(a));
}

export fn intCastToFloat(a: u8) void {
    _ = @as(f32, @intCast(a));
}

export fn intCastOutOfRange() void {
    _ = @as(u8, @intCast(300));
}

export fn intCastToComptime(a: u8) void {
    _ = @as(comptime_int, @intCast(a));
}

export fn truncateChangesSign(a: i16) void {
    _ = @as(u8, @truncate(a));
}

export fn floatCastToInteger(a: f32) void {
    _ = @as(u8, @floatCast(a));
}

export fn floatCastOfInteger(a: u8) void {
    _ = @as(f32, @floatCast(a));
}

export fn intFromInteger(a: u8) void {
    _ = @as(u8, @intFromFloat(a));
}

export fn floatFromFloat(a: f32) void {
    _ = @as(f32, @floatFromInt(a));
}

export fn wantsIntegerResult(a: f32) void {
    _ = @as(f32, @intFromFloat(a));
}

export fn wantsFloatResult(a: u8) void {
    _ = @as(u8, @floatFromInt(a));
}

export fn convertedToComptime(a: u8) void {
    _ = @as(comptime_float, @floatFromInt(a));
}

export fn boolOfInteger(a: u8) void {
    _ = @intFromBool(a);
}

// error
//
// :2:26: error: expected integer or vector, found 'f32'
// :6:18: error: expected integer or vector, found 'f32'
// :10:26: error: type 'u8' cannot represent integer value '300'
// :14:36: error: unable to cast runtime value to 'comptime_int'
// :18:27: error: expected unsigned integer type, found 'i16'
// :22:17: error: expected float or vector type, found 'u8'
// :26:29: error: expected float or vector type, found 'u8'
// :30:31: error: expected float type, found 'u8'
// :34:32: error: expected integer type, found 'f32'
// :38:18: error: expected integer result type, found 'f32'
// :42:17: error: expected float result type, found 'u8'
// :46:43: error: unable to resolve comptime value
// :46:43: note: value casted to 'comptime_float' must be comptime-known
// :50:9: error: expected 'bool', found 'int'
