export fn unsigned(a: u8) void {
    _ = -a;
}

export fn unsignedLanes(v: *@Vector(2, u8)) void {
    _ = -v.*;
}

export fn wrappingBool(a: bool) void {
    _ = -%a;
}

export fn bitsOfComptimeInt() void {
    _ = ~5;
}

export fn bitsOfFloat(a: f32) void {
    _ = ~a;
}

export fn notOfInteger(a: u8) void {
    _ = !a;
}

export fn notOfIntegerLanes(v: *@Vector(2, u8)) void {
    _ = !v.*;
}

// error
//
// :2:9: error: negation of type 'u8'
// :6:9: error: negation of type '@Vector(2, u8)'
// :10:9: error: negation of type 'bool'
// :14:10: error: bitwise not operation on type 'comptime_int'
// :18:10: error: bitwise not operation on type 'f32'
// :22:10: error: expected type 'bool', found 'u8'
// :26:11: error: boolean not operation on type '@Vector(2, u8)'
