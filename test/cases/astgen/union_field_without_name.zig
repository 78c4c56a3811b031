const U = union(enum) {
    *u8,
};

// error
// command=ast-check
//
// :2:5: error: union field missing name
