var buffer: [4]u8 = undefined;
var start: usize = 1;

pub fn main() void {
    @memcpy(buffer[0..3], buffer[start..]);
}

// panic
//
// @memcpy arguments alias
