var bytes: []const u8 = "abc";

pub fn main() void {
    _ = @as([]align(1) const u16, @ptrCast(bytes));
}

// panic
//
// slice length '3' does not divide exactly into destination elements
