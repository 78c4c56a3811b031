const U = union {
    comptime a: u8,
};

// error
// command=ast-check
//
// :2:5: error: union fields cannot be marked comptime
