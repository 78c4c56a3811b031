pub fn main() void {
    var pointer: [*c]u8 = null;
    _ = &pointer;
    _ = pointer[0..1];
}

// panic
//
// attempt to use null value
