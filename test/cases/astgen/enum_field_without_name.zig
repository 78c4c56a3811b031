const E = enum {
    *u8,
};

// error
// command=ast-check
//
// :2:5: error: enum field missing name
