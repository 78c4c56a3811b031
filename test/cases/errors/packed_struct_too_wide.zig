const S = packed struct {
    a: u65535,
    b: u1,
};

comptime {
    _ = @sizeOf(S);
}

// error
//
// :1:18: error: packed struct bit width '65536' exceeds maximum bit width of 65535
