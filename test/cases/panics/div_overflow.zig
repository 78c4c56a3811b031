var x: i32 = -1;

pub fn main() void {
    _ = @divFloor(-0x8000_0000, x);
}

// panic
//
// integer overflow
