var x: u8 = 200;

pub fn main() void {
    _ = x + 100;
}

// panic
//
// integer overflow
