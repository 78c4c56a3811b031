export fn countOfLiteral() void {
    _ = @clz(5);
}

export fn countOfFloat(a: f32) void {
    _ = @popCount(a);
}

export fn countOfFloatLanes(v: *@Vector(2, f32)) void {
    _ = @ctz(v.*);
}

export fn swapOfPartialByte(a: *u12) void {
    _ = @byteSwap(a.*);
}

// error
//
// :2:14: error: expected integer or vector, found 'comptime_int'
// :6:19: error: expected integer or vector, found 'f32'
// :10:15: error: expected vector of integers; found vector of 'f32'
// :14:20: error: @byteSwap requires the number of bits to be evenly divisible by 8, but u12 has 12 bits
