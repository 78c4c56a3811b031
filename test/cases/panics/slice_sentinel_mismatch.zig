pub fn main() void {
    var array = [_]u8{ 1, 2 };
    _ = array[0..1 :0];
}

// panic
//
// sentinel mismatch: expected 0, found 2
