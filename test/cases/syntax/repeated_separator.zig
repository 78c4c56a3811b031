const a = 1__0;

// error
// command=ast-check
//
// :1:13: error: repeated digit separator
