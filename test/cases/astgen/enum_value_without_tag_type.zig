const E = enum {
    a = 1,
};

// error
// command=ast-check
//
// :1:11: error: explicitly valued enum missing integer tag type
// :2:9: note: tag value specified here
