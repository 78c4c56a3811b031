var x: u5 = 24;

pub fn main() void {
    _ = @as(u24, 1) << x;
}

// panic
//
// shift amount is greater than the type size
