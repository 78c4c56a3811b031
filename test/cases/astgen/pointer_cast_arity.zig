const a: *u8 = @ptrCast(@alignCast(1, 2));

// error
// command=ast-check
//
// :1:25: error: expected 1 argument, found 2
