export fn ofFloat(a: f32) void {
    _ = a << 1;
}

export fn literalByRuntimeAmount(n: u8) void {
    _ = 1 << n;
}

export fn pastTheWidth(a: *u7) void {
    _ = a.* >> 7;
}

export fn laneByTooMuch(v: *@Vector(2, u7)) void {
    _ = v.* << @Vector(2, u3){ 1, 7 };
}

export fn byNegative() void {
    _ = 1 << -1;
}

export fn byHugeAmount() void {
    _ = 1 >> 0x1_0000_0000_0000_0000;
}

export fn saturatingBySigned(a: u8, n: i8) void {
    _ = a <<| n;
}

export fn saturatingByFloat(a: u8) void {
    _ = a <<| 1.5;
}

export fn losesBits() void {
    _ = @shrExact(@as(u8, 3), 1);
}

export fn overflowWithoutWidth() void {
    _ = @shlWithOverflow(1, 2);
}

// error
//
// :2:9: error: bit shifting operation expected integer type, found 'f32'
// :6:11: error: LHS of shift must be a fixed-width integer type, or RHS must be comptime-known
// :10:16: error: shift amount '7' is too large for operand type 'u7'
// :14:30: error: shift amount '7' is too large for operand type '@Vector(2, u7)'
// :14:30: note: when computing vector element at index '1'
// :18:14: error: shift by negative amount '-1'
// :22:14: error: this implementation only supports comptime shift amounts of up to 2^64 - 1 bits
// :26:15: error: shift by signed type 'i8'
// :30:15: error: expected integer type, found 'comptime_float'
// :34:9: error: exact shift shifted out 1 bits
// :38:9: error: expected vector of integers or integer tag type, found 'comptime_int'
