var x: f32 = 0;

pub fn main() void {
    _ = @as(u8, @round(x / x));
}

// panic
//
// integer part of floating point value out of bounds
