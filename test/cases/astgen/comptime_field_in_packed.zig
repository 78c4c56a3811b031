const S = packed struct {
    comptime a: u8 = 1,
};

// error
// command=ast-check
//
// :2:5: error: packed struct fields cannot be marked comptime
