const a: *u8 = @ptrCast(@ptrCast(1));

// error
// command=ast-check
//
// :1:25: error: redundant @ptrCast
