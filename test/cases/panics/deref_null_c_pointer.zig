var pointer: [*c]u8 = null;

pub fn main() void {
    pointer.* = 1;
}

// panic
//
// attempt to use null value
