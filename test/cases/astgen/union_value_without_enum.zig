const U = union(u8) {
    a: u8 = 1,
};

// error
// command=ast-check
//
// :1:11: error: explicitly valued tagged union requires inferred enum tag type
// :2:13: note: tag value specified here
