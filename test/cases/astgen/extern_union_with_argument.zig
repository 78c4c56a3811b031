const U = extern union(u8) {
    a: u8,
};

// error
// command=ast-check
//
// :1:24: error: extern union does not support enum tag type
