const a: = 1;

// error
// command=ast-check
//
// :1:10: error: expected type expression, found '='
