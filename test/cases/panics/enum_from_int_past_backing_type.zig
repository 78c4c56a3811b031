var x: u16 = 256;

pub fn main() void {
    _ = @as(enum(u8) { a, _ }, @enumFromInt(x));
}

// panic
//
// invalid enum value
