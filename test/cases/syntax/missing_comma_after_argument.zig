const a = f(1 2);

// error
// command=ast-check
//
// :1:15: error: expected ',' after argument
