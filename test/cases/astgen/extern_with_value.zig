extern var a: u8 = 1;

// error
// command=ast-check
//
// :1:20: error: extern variables have no initializers
