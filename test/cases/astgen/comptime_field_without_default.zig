const S = struct {
    comptime a: u8,
};

// error
// command=ast-check
//
// :2:5: error: comptime field without default initialization value
