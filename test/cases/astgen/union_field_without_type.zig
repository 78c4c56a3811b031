const U = union {
    a,
};

// error
// command=ast-check
//
// :2:5: error: union field missing type
