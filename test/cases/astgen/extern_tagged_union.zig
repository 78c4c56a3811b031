const U = extern union(enum) {
    a: u8,
};

// error
// command=ast-check
//
// :1:24: error: extern union does not support enum tag type
