var a: u8;

// error
// command=ast-check
//
// :1:1: error: variables must be initialized
