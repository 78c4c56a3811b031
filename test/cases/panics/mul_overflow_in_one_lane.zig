var x: @Vector(2, i16) = .{ 2, 200 };

pub fn main() void {
    _ = x * x;
}

// panic
//
// integer overflow
