var x: @Vector(2, i32) = .{ 3, 0 };

pub fn main() void {
    _ = @mod(x, x);
}

// panic
//
// division by zero
