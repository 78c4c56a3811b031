const Pair = extern struct { wide: u32, narrow: u8 };
var field: *u8 = @ptrFromInt(9);

pub fn main() void {
    _ = @as(*Pair, @alignCast(@fieldParentPtr("narrow", field)));
}

// panic
//
// incorrect alignment
