export fn narrower(from: *const u16) void {
    _ = @as(u8, from.*);
}

export fn losesSign(from: *const i8) void {
    _ = @as(u64, from.*);
}

export fn needsSignBit(from: *const u8) void {
    _ = @as(i8, from.*);
}

export fn narrowerFloat(from: *const f64) void {
    _ = @as(f32, from.*);
}

export fn beyondPrecision(from: *const u25) void {
    _ = @as(f32, from.*);
}

export fn floatToInt(from: *const f16) void {
    _ = @as(u64, from.*);
}

export fn toComptimeInt(from: *const u8) void {
    _ = @as(comptime_int, from.*);
}

export fn toComptimeFloat(from: *const f32) void {
    _ = @as(comptime_float, from.*);
}

// error
//
// :2:21: error: expected type 'u8', found 'u16'
// :2:21: note: unsigned 8-bit int cannot represent all possible unsigned 16-bit values
// :6:22: error: expected type 'u64', found 'i8'
// :6:22: note: unsigned 64-bit int cannot represent all possible signed 8-bit values
// :10:21: error: expected type 'i8', found 'u8'
// :10:21: note: signed 8-bit int cannot represent all possible unsigned 8-bit values
// :14:22: error: expected type 'f32', found 'f64'
// :18:22: error: expected type 'f32', found 'u25'
// :22:22: error: expected type 'u64', found 'f16'
// :26:31: error: unable to resolve comptime value
// :26:31: note: value casted to 'comptime_int' must be comptime-known
// :30:33: error: unable to resolve comptime value
// :30:33: note: value casted to 'comptime_float' must be comptime-known
