const a = "\u{d800}"; const b = '\u{d800}';

// error
// command=ast-check
//
// :1:14: error: unicode escape does not correspond to a valid unicode scalar value
