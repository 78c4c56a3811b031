const a = 'b;

// error
// command=ast-check
//
// :1:14: error: character literal contains invalid byte: '\n'
