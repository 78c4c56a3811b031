const a = "b;

// error
// command=ast-check
//
// :1:14: error: string literal contains invalid byte: '\n'
