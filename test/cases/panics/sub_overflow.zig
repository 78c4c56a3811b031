var x: u8 = 1;

pub fn main() void {
    _ = x - 2;
}

// panic
//
// integer overflow
