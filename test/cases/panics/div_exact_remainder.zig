var x: i32 = 7;

pub fn main() void {
    _ = @divExact(x, 2);
}

// panic
//
// exact division produced remainder
