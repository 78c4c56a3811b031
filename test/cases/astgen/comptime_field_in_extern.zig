const S = extern struct {
    comptime a: u8 = 1,
};

// error
// command=ast-check
//
// :2:5: error: extern struct fields cannot be marked comptime
