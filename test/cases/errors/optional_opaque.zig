comptime {
    _ = ?anyopaque;
}

// error
//
// :2:10: error: opaque type 'anyopaque' cannot be optional
