const U = packed union(f32) {
    a: u32,
};

comptime {
    _ = @sizeOf(U);
}

// error
//
// :1:24: error: expected backing integer type, found 'f32'
