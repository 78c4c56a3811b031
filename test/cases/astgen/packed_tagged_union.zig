const U = packed union(enum) {
    a: u8,
};

// error
// command=ast-check
//
// :1:24: error: packed union does not support enum tag type
