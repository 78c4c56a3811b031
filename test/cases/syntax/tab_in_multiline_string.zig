const a =
    \\b	c
;

// error
// command=ast-check
//
// :2:8: error: string literal contains invalid byte: '\t'
