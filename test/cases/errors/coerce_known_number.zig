export fn tooLarge() void {
    _ = @as(u8, 256);
}

export fn negative() void {
    _ = @as(u8, @as(i8, -1));
}

export fn inexactInteger() void {
    _ = @as(f32, 16777217);
}

export fn inexactFloat() void {
    _ = @as(f32, @as(f64, 0.1));
}

export fn fraction() void {
    _ = @as(u8, 1.5);
}

export fn wholeButTooLarge() void {
    _ = @as(u8, 300.0);
}

export fn notANumber() void {
    _ = @as(u8, @as(f32, @bitCast(@as(u32, 0x7fc00000))));
}

export fn infinite() void {
    _ = @as(u8, @as(f32, @bitCast(@as(u32, 0x7f800000))));
}

export fn undefinedFloat() void {
    _ = @as(u8, @as(f32, undefined));
}

export fn asPayload() void {
    _ = @as(?u8, 256);
}

// error
//
// :2:17: error: type 'u8' cannot represent integer value '256'
// :6:17: error: type 'u8' cannot represent integer value '-1'
// :10:18: error: type 'f32' cannot represent integer value '16777217'
// :14:18: error: type 'f32' cannot represent float value '0.1'
// :18:17: error: fractional component prevents float value '1.5' from coercion to type 'u8'
// :22:17: error: float value '300' cannot be stored in integer type 'u8'
// :26:17: error: float value NaN cannot be stored in integer type 'u8'
// :30:17: error: float value Inf cannot be stored in integer type 'u8'
// :34:17: error: use of undefined value here causes illegal behavior
// :38:18: error: expected type '?u8', found 'comptime_int'
// :38:18: note: type 'u8' cannot represent value '256'
