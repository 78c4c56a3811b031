pub fn main() void {
    var number: union { int: u32, float: f32 } = .{ .int = 1 };
    number.float = 2;
}

// panic
//
// access of union field 'float' while field 'int' is active
