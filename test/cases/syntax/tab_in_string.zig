const a = "b	c";

// error
// command=ast-check
//
// :1:13: error: string literal contains invalid byte: '\t'
