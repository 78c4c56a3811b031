export fn signedQuotient(a: i8) void {
    _ = a / 2;
}

export fn signedDividend(a: i8) void {
    _ = a % 2;
}

export fn signedDivisor(a: u8, b: i16) void {
    _ = a % b;
}

export fn floatRemainder(a: f32) void {
    _ = a % 2;
}

export fn knownNegative() void {
    _ = -3 % 2;
}

export fn mixedLiterals() void {
    _ = 5.0 / 2;
}

export fn inexactIntegers() void {
    _ = @divExact(5, 2);
}

export fn inexactFloats() void {
    _ = @divExact(5.0, 2.0);
}

// error
//
// :2:11: error: division with 'i8' and 'comptime_int': signed integers must use @divTrunc, @divFloor, @divCeil, or @divExact
// :6:9: error: remainder division with 'i8' and 'comptime_int': signed integers and floats must use @rem or @mod
// :10:13: error: remainder division with 'u8' and 'i16': signed integers and floats must use @rem or @mod
// :14:9: error: remainder division with 'f32' and 'comptime_int': signed integers and floats must use @rem or @mod
// :18:9: error: remainder division with 'comptime_int' and 'comptime_int': signed integers and floats must use @rem or @mod
// :22:13: error: ambiguous coercion of division operands 'comptime_float' and 'comptime_int'; non-zero remainder '1'
// :26:9: error: exact division produced remainder
// :30:9: error: exact division produced remainder
