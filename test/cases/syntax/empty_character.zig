const a = '';

// error
// command=ast-check
//
// :1:11: error: empty character literal
