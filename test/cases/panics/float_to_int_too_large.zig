var x: f32 = 0x1p31;

pub fn main() void {
    _ = @as(i32, @trunc(x));
}

// panic
//
// integer part of floating point value out of bounds
