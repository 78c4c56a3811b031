var address: [*c]u8 = null;

pub fn main() void {
    _ = @as(*u8, address);
}

// panic
//
// cast causes pointer to be null
