const a = .{ 1 2 };

// error
// command=ast-check
//
// :1:16: error: expected ',' after initializer
