inline const a = 1;

// error
// command=ast-check
//
// :1:8: error: expected function, found 'const'
