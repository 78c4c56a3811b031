comptime {
    _ = struct { noreturn };
}

// error
//
// :2:18: error: tuple fields cannot be 'noreturn'
