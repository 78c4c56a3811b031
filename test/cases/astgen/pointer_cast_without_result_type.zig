const a = @ptrCast(1);

// error
// command=ast-check
//
// :1:11: error: @ptrCast must have a known result type
// :1:11: note: use @as to provide explicit result type
