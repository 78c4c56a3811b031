var x: i8 = -1;

pub fn main() void {
    _ = @as(enum(u8) { a, b }, @bitCast(x));
}

// panic
//
// invalid enum value
