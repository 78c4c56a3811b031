export fn reducedScalar(a: u8) void {
    _ = @reduce(.Add, a);
}

export fn summedBools(v: *@Vector(2, bool)) void {
    _ = @reduce(.Add, v.*);
}

export fn maskedFloats(v: *@Vector(2, f32)) void {
    _ = @reduce(.And, v.*);
}

export fn reducedNothing() void {
    _ = @reduce(.Min, @Vector(0, u8){});
}

export fn selectedVoids(c: *@Vector(2, bool)) void {
    _ = @select(void, c.*, undefined, undefined);
}

export fn selectedByScalar(c: bool, v: *@Vector(2, u8)) void {
    _ = @select(u8, c, v.*, v.*);
}

export fn shuffledScalar(a: u8) void {
    _ = @shuffle(u8, a, undefined, [_]i32{0});
}

export fn maskPastFirst(v: *@Vector(2, u8)) void {
    _ = @shuffle(u8, v.*, v.*, [_]i32{ 0, 2 });
}

export fn maskPastSecond(v: *@Vector(2, u8)) void {
    _ = @shuffle(u8, v.*, undefined, [_]i32{-1});
}

// error
//
// :2:23: error: expected vector, found 'u8'
// :6:24: error: @reduce operation 'Add' requires integer or float operand; found '@Vector(2, bool)'
// :10:24: error: @reduce operation 'And' requires integer or boolean operand; found '@Vector(2, f32)'
// :14:37: error: @reduce operation requires a vector with nonzero length
// :18:17: error: expected integer, float, bool, or pointer for the vector element type; found 'void'
// :22:21: error: expected vector or array, found 'bool'
// :26:22: error: expected vector of 'u8', found 'u8'
// :30:38: error: mask element at index '1' selects out-of-bounds index
// :30:23: note: index '2' exceeds bounds of '@Vector(2, u8)' given here
// :34:44: error: mask element at index '0' selects out-of-bounds index
// :34:27: note: index '0' exceeds bounds of '@Vector(0, u8)' given here
