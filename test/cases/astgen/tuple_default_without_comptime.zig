const T = struct {
    u8 = 1,
};

// error
// command=ast-check
//
// :2:5: error: non-comptime tuple field has default initialization value
