const T = struct {
    u8,
    a: u8,
};

// error
// command=ast-check
//
// :3:5: error: tuple field has a name
