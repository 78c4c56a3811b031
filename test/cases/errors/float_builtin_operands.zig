export fn rootOfInteger(a: u8) void {
    _ = @sqrt(a);
}

export fn rootAsInteger(a: f32) void {
    _ = @as(u32, @sqrt(a));
}

export fn floorOfInteger(a: u8) void {
    _ = @as(u8, @floor(a));
}

export fn roundedToBool() void {
    _ = @as(bool, @round(2.5));
}

export fn fusedIntegers(a: u8) void {
    _ = @mulAdd(u8, a, a, a);
}

// error
//
// :2:15: error: expected vector of floats or float type, found 'u8'
// :6:24: error: expected vector of floats or float type, found 'u32'
// :10:24: error: expected float or vector type, found 'u8'
// :14:19: error: expected integer, float, or vector of either integers or floats, found 'bool'
// :18:9: error: expected vector of floats or float type, found 'u8'
