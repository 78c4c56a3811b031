export fn scalarAndVector(a: u8, v: *@Vector(2, u8)) void {
    _ = a + v.*;
}

export fn vectorAndScalar(a: u8, v: *@Vector(2, u8)) void {
    _ = v.* == a;
}

export fn twoLengths(v: *@Vector(2, u8), w: *@Vector(3, u8)) void {
    _ = v.* * w.*;
}

export fn castToScalar(v: *@Vector(2, u16)) void {
    _ = @as(u8, @intCast(v.*));
}

export fn castToLonger(v: *@Vector(2, f32)) void {
    _ = @as(@Vector(3, f64), @floatCast(v.*));
}

// error
//
// :2:11: error: mixed scalar and vector operands: 'u8' and '@Vector(2, u8)'
// :2:9: note: scalar here
// :2:14: note: vector here
// :6:13: error: mixed scalar and vector operands: '@Vector(2, u8)' and 'u8'
// :6:10: note: vector here
// :6:16: note: scalar here
// :10:13: error: vector length mismatch
// :10:10: note: length 2 here
// :10:16: note: length 3 here
// :14:27: error: mixed scalar and vector operands: 'u8' and '@Vector(2, u16)'
// :14:17: note: scalar here
// :14:27: note: vector here
// :18:42: error: vector length mismatch
// :18:30: note: length 3 here
// :18:42: note: length 2 here
