var table: [4]u32 = undefined;

export fn scaled(p: [*]u8) void {
    _ = p * 2;
}

export fn divided(p: [*]u8) void {
    _ = p / 2;
}

export fn twoPointersAdded(p: [*]u8) void {
    _ = p + p;
}

export fn differentElements(p: [*]u8, q: [*]u16) void {
    _ = p - q;
}

export fn emptyElements(p: *[*]u0) void {
    _ = p.* - p.*;
}

export fn negativeDistance() void {
    _ = &table[1] - &table[2];
}

export fn beforeTheStart() void {
    _ = @as([*]u32, &table) - 1;
}

// error
//
// :4:11: error: invalid pointer-integer arithmetic operator
// :4:11: note: pointer-integer arithmetic only supports addition and subtraction
// :8:11: error: invalid pointer-integer arithmetic operator
// :8:11: note: pointer-integer arithmetic only supports addition and subtraction
// :12:11: error: invalid pointer-pointer arithmetic operator
// :12:11: note: pointer-pointer arithmetic only supports subtraction
// :16:11: error: incompatible pointer arithmetic operands '[*]u8' and '[*]u16'
// :20:13: error: pointer subtraction requires element type 'u0' to have runtime bits
// :24:19: error: operation results in overflow
// :28:29: error: pointer computation here causes illegal behavior
// :28:29: note: resulting pointer exceeds bounds of containing value which may trigger overflow
