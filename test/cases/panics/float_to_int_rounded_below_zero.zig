var x: f64 = -0.5;

pub fn main() void {
    _ = @as(u8, @floor(x));
}

// panic
//
// integer part of floating point value out of bounds
