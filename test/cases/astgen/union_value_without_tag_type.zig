const U = union(enum) {
    a: u8 = 1,
};

// error
// command=ast-check
//
// :1:11: error: explicitly valued tagged union missing integer tag type
// :2:13: note: tag value specified here
