var x: u8 = 2;

pub fn main() void {
    _ = @as(enum(u8) { a, b, c = 3 }, @fromBackingInt(x));
}

// panic
//
// invalid enum value
