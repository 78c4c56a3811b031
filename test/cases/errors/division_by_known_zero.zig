export fn integer(a: u8) void {
    _ = a / 0;
}

export fn remainder(a: i8) void {
    _ = @mod(a, 0);
}

export fn oneLane(v: *@Vector(2, u8)) void {
    _ = v.* / @Vector(2, u8){ 1, 0 };
}

export fn comptimeFloat() void {
    _ = 1.0 / 0.0;
}

export fn exactFloat(a: f32) void {
    _ = @divExact(a, 0);
}

// error
//
// :2:13: error: division by zero here causes illegal behavior
// :6:17: error: division by zero here causes illegal behavior
// :10:29: error: division by zero here causes illegal behavior
// :14:15: error: division by zero here causes illegal behavior
// :18:22: error: division by zero here causes illegal behavior
