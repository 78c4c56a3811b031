const U = union(u8) { a: u8 };

comptime {
    _ = @sizeOf(U);
}

// error
//
// :1:17: error: expected enum tag type, found 'u8'
