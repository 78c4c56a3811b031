const a = -;

// error
// command=ast-check
//
// :1:12: error: expected prefix expression, found ';'
