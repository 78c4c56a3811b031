const a = @as(u8);

// error
// command=ast-check
//
// :1:11: error: expected 2 arguments, found 1
