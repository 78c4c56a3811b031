export fn sum() void {
    _ = @as(u8, 200) + 100;
}

export fn difference() void {
    _ = @as(u8, 1) - 2;
}

export fn product() void {
    _ = @as(i8, 64) * 2;
}

export fn negation() void {
    _ = -@as(i8, -128);
}

export fn quotient() void {
    _ = @divFloor(@as(i8, -128), -1);
}

export fn secondLane() void {
    _ = @Vector(2, u8){ 1, 200 } + @Vector(2, u8){ 1, 100 };
}

export fn exactShift() void {
    _ = @shlExact(@as(u8, 255), 1);
}

// error
//
// :2:22: error: overflow of integer type 'u8' with value '300'
// :6:20: error: overflow of integer type 'u8' with value '-1'
// :10:21: error: overflow of integer type 'i8' with value '128'
// :14:9: error: overflow of integer type 'i8' with value '128'
// :18:9: error: overflow of integer type 'i8' with value '128'
// :22:34: error: overflow of integer type 'u8' with value '300'
// :22:34: note: when computing vector element at index '1'
// :26:9: error: overflow of integer type 'u8' with value '510'
