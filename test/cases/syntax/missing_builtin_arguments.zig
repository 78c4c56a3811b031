const a = @This;

// error
// command=ast-check
//
// :1:16: error: expected parameter list, found ';'
