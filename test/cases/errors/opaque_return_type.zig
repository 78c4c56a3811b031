comptime {
    _ = fn () anyopaque;
}

// error
//
// :2:15: error: opaque return type 'anyopaque' not allowed
