u8,

// error
// command=ast-check
//
// :1:1: error: file cannot be a tuple
