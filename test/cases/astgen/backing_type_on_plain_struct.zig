const S = struct(u8) {
    a: u8,
};

// error
// command=ast-check
//
// :1:18: error: non-packed struct does not support backing integer type
