const T = struct {
    u8,
    const a = 1;
};

// error
// command=ast-check
//
// :3:5: error: tuple declarations cannot contain declarations
// :2:5: note: tuple field here
