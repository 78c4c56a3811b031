const T = u08;

// error
// command=ast-check
//
// :1:11: error: primitive integer type 'u08' has leading zero
