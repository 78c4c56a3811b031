var address: usize = 6;

pub fn main() void {
    _ = @as(*u32, @ptrFromInt(address));
}

// panic
//
// incorrect alignment
