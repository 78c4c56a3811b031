const a = "\u{110000}";

// error
// command=ast-check
//
// :1:20: error: unicode escape does not correspond to a valid unicode scalar value
