const T = extern struct {
    u8,
};

// error
// command=ast-check
//
// :1:18: error: extern tuples are not supported
