var x: u32 = 0;

pub fn main() void {
    _ = 7 / x;
}

// panic
//
// division by zero
