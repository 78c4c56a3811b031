var source: []const u8 = "abc";
var buffer: [2]u8 = undefined;

pub fn main() void {
    @memcpy(&buffer, source);
}

// panic
//
// source and destination arguments have non-equal lengths
