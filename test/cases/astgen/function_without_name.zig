fn () void {}

// error
// command=ast-check
//
// :1:1: error: missing function name
