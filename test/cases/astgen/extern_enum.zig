const E = extern enum {
    a,
};

// error
// command=ast-check
//
// :1:11: error: enums do not support 'packed' or 'extern'; instead provide an explicit integer tag type
