const a = [1]u8{ .a = 1 };

// error
// command=ast-check
//
// :1:11: error: initializing array with struct syntax
