const a = "\u{}";

// error
// command=ast-check
//
// :1:15: error: empty unicode escape sequence
