var x: i8 = -128;

pub fn main() void {
    _ = -x;
}

// panic
//
// integer overflow
