test a {}

// error
// command=ast-check
//
// :1:6: error: use of undeclared identifier 'a'
