const S = struct {
    a: u8 align(0),
};

comptime {
    _ = @sizeOf(S);
}

// error
//
// :2:17: error: alignment must be >= 1
