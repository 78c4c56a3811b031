a: u8
b: u8,

// error
// command=ast-check
//
// :1:6: error: expected ',' after field
