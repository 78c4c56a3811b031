const a = .{ .a = 1, 2 };

// error
// command=ast-check
//
// :1:22: error: expected field initializer
