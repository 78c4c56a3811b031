pub fn main() void {
    var text: [:0]const u8 = "ab";
    _ = &text;
    if (text[2] == 0) _ = text[3];
}

// panic
//
// index out of bounds: index 3, len 2
