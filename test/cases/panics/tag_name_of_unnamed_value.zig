var x: enum(u8) { a, _ } = @fromBackingInt(1);

pub fn main() void {
    _ = @tagName(x);
}

// panic
//
// invalid enum value
