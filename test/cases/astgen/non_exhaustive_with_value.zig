const E = enum(u8) {
    a,
    _ = 1,
};

// error
// command=ast-check
//
// :3:9: error: '_' is used to mark an enum as non-exhaustive and cannot be assigned a value
