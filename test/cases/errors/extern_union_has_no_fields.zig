const U = extern union {};

comptime {
    _ = @sizeOf(U);
}

// error
//
// :1:18: error: extern union has no fields
