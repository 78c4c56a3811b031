export fn notNumbers(a: bool) void {
    _ = @min(a, a);
}

export fn vectorThenScalar(a: u8, v: *@Vector(2, u8)) void {
    _ = @min(v.*, a);
}

export fn scalarThenVector(a: u8, v: *@Vector(2, u8)) void {
    _ = @max(a, v.*);
}

export fn twoLengths(v: *@Vector(2, u8), w: *@Vector(3, u8)) void {
    _ = @max(v.*, w.*);
}

export fn absoluteBool(a: bool) void {
    _ = @abs(a);
}

// error
//
// :2:14: error: expected number, found 'bool'
// :6:19: error: expected vector, found 'u8'
// :6:15: note: vector operand here
// :10:14: error: expected vector, found 'u8'
// :10:18: note: vector operand here
// :14:20: error: expected vector of length '2', found '@Vector(3, u8)'
// :14:15: note: vector of length '2' here
// :18:14: error: expected integer, float, or vector of either integers or floats, found 'bool'
