pub fn main() void {
    var none: ?u8 = null;
    _ = &none;
    _ = none.?;
}

// panic
//
// attempt to use null value
