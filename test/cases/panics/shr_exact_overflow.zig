var x: u8 = 3;

pub fn main() void {
    _ = @shrExact(x, 1);
}

// panic
//
// right shift overflowed bits
