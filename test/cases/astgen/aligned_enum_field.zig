const E = enum {
    a align(4),
};

// error
// command=ast-check
//
// :2:13: error: enum fields cannot be aligned
