const T = struct {
    u8 align(4),
};

// error
// command=ast-check
//
// :2:5: error: tuple field has alignment
