const a = @min(1);

// error
// command=ast-check
//
// :1:11: error: expected at least 2 arguments, found 1
