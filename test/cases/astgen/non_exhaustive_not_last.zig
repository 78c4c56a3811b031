const E = enum(u8) { _, a, };

// error
// command=ast-check
//
// :1:22: error: '_' field of non-exhaustive enum must be last
