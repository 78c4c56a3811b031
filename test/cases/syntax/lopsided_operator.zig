const a = 1 +2;

// error
// command=ast-check
//
// :1:13: error: binary operator '+' has whitespace on one side, but not the other
