pub fn main() void {
    var array = [_]u8{ 1, 2 };
    var index: usize = 2;
    _ = &index;
    array[index] = 0;
}

// panic
//
// index out of bounds: index 2, len 2
