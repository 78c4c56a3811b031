const E = enum {
    a,
    _,
};

// error
// command=ast-check
//
// :1:11: error: non-exhaustive enum missing integer tag type
// :3:5: note: marked non-exhaustive here
