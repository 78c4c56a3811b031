const a = @import("a" ++ "b");

// error
// command=ast-check
//
// :1:23: error: @import operand must be a string literal
