var x: u8 = 1;

pub fn main() void {
    _ = @as(u0, @intCast(x));
}

// panic
//
// integer does not fit in destination type
