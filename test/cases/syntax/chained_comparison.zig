const a = 1 < 2 < 3;

// error
// command=ast-check
//
// :1:17: error: comparison operators cannot be chained
