var x: i8 = -1;

pub fn main() void {
    _ = @as(u64, @intCast(x));
}

// panic
//
// integer does not fit in destination type
