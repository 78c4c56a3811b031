pub a: u8,

// error
// command=ast-check
//
// :1:5: error: expected function or variable declaration after pub
