const S = packed union {
    a: u8 align(4),
};

// error
// command=ast-check
//
// :2:17: error: unable to override alignment of packed union fields
