const T = struct(u8) {
    u8,
};

// error
// command=ast-check
//
// :1:18: error: tuple does not support backing integer type
