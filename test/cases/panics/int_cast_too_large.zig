var x: u16 = 256;

pub fn main() void {
    _ = @as(u8, @intCast(x));
}

// panic
//
// integer does not fit in destination type
