const a = 0X1;

// error
// command=ast-check
//
// :1:12: error: base prefix must be lowercase
