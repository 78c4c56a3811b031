const U = packed union {};

comptime {
    _ = @sizeOf(U);
}

// error
//
// :1:18: error: packed union has no fields
