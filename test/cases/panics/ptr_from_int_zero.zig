var address: usize = 0;

pub fn main() void {
    _ = @as(*u8, @ptrFromInt(address));
}

// panic
//
// cast causes pointer to be null
