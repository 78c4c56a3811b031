comptime {
    _ = *align(1:0:1) [1]u8;
}

// error
//
// :2:23: error: bit-pointer cannot refer to value of type '[1]u8'
