const a = @sizeOf();

// error
// command=ast-check
//
// :1:11: error: expected 1 argument, found 0
