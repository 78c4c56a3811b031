const a = "\u{1g}";

// error
// command=ast-check
//
// :1:16: error: expected hex digit or '}', found 'g'
