var pointer: ?*u8 = null;

pub fn main() void {
    _ = @as(*u8, @ptrCast(pointer));
}

// panic
//
// cast causes pointer to be null
