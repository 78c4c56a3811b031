a: u8 = 1;

// error
// command=ast-check
//
// :1:10: error: expected ',' after field
// :1:1: note: use 'var' or 'const' to declare variable
