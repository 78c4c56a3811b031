pub fn main() void {
    var start: usize = 2;
    _ = &start;
    _ = "abc"[start..1];
}

// panic
//
// start index 2 is larger than end index 1
