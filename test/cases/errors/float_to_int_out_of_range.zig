export fn tooLarge() void {
    _ = @as(u8, @intFromFloat(256.5));
}

export fn roundedUpTooFar() void {
    _ = @as(u8, @ceil(255.5));
}

export fn roundedBelowZero() void {
    _ = @as(u8, @floor(-0.5));
}

export fn notANumber() void {
    _ = @as(u8, @trunc(@as(f32, 0) / 0));
}

export fn infinite() void {
    _ = @as(u8, @round(@as(f32, 1) / 0));
}

// error
//
// :2:31: error: float value '256.5' cannot be stored in integer type 'u8'
// :6:23: error: float value '255.5' cannot be stored in integer type 'u8'
// :10:24: error: float value '-0.5' cannot be stored in integer type 'u8'
// :14:36: error: float value NaN cannot be stored in integer type 'u8'
// :18:36: error: float value Inf cannot be stored in integer type 'u8'
