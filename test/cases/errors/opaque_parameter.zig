comptime {
    _ = fn (anyopaque) void;
}

// error
//
// :2:13: error: parameter of opaque type 'anyopaque' not allowed
