/// a
comptime {}

// error
// command=ast-check
//
// :1:1: error: documentation comments cannot be attached to comptime blocks
