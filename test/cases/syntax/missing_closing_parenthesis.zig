const a = f(1;

// error
// command=ast-check
//
// :1:14: error: expected ',' after argument
