export fn bools(a: bool) void {
    _ = a + a;
}

export fn wrappingFloats(a: f32) void {
    _ = a +% a;
}

export fn saturatingFloats(a: f32) void {
    _ = a *| a;
}

export fn arrays(a: *[2]u8) void {
    _ = a.* - a.*;
}

export fn dividedBools(a: bool) void {
    _ = @divTrunc(a, a);
}

export fn bitwiseFloats(a: f32) void {
    _ = a & a;
}

export fn overflowOfFloats(a: f32) void {
    _ = @addWithOverflow(a, a);
}

export fn overflowWithoutWidth() void {
    _ = @mulWithOverflow(1, 2);
}

// error
//
// :2:11: error: invalid operands to binary expression: 'bool' and 'bool'
// :6:11: error: invalid operands to binary expression: 'float' and 'float'
// :10:11: error: invalid operands to binary expression: 'float' and 'float'
// :14:13: error: invalid operands to binary expression: 'array' and 'array'
// :18:9: error: invalid operands to binary expression: 'bool' and 'bool'
// :22:11: error: invalid operands to binary bitwise expression: 'float' and 'float'
// :26:9: error: expected vector of integers or integer tag type, found 'f32'
// :30:9: error: expected vector of integers or integer tag type, found 'comptime_int'
