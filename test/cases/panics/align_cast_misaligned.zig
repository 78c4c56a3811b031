var pointer: *align(1) u32 = @ptrFromInt(6);

pub fn main() void {
    _ = @as(*u32, @alignCast(pointer));
}

// panic
//
// incorrect alignment
