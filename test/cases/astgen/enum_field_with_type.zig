const E = enum {
    a: u8,
};

// error
// command=ast-check
//
// :2:8: error: enum fields do not have types
// :1:11: note: consider 'union(enum)' here to make it a tagged union
