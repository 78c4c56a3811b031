const E = enum {
    comptime a,
};

// error
// command=ast-check
//
// :2:5: error: enum fields cannot be marked comptime
