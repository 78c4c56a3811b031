const a: u8 = 1 + @intCast(1);

// error
// command=ast-check
//
// :1:19: error: @intCast must have a known result type
// :1:19: note: use @as to provide explicit result type
