const a = b;

// error
// command=ast-check
//
// :1:11: error: use of undeclared identifier 'b'
