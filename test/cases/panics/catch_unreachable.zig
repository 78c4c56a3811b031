var result: anyerror!u8 = error.Full;

pub fn main() void {
    _ = result catch unreachable;
}

// panic
//
// attempt to unwrap error: Full
