const a = "\x1";

// error
// command=ast-check
//
// :1:15: error: expected hex digit, found '"'
