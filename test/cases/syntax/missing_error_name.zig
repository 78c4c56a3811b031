const a = error;

// error
// command=ast-check
//
// :1:16: error: expected '.', found ';'
