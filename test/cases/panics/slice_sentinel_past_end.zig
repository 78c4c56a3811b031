pub fn main() void {
    var text: []const u8 = "ab";
    _ = &text;
    _ = text[0..2 :0];
}

// panic
//
// index out of bounds: index 3, len 2
