var x: i8 = 64;

pub fn main() void {
    _ = @shlExact(x, 1);
}

// panic
//
// left shift overflowed bits
