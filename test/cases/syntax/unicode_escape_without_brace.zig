const a = "\u12";

// error
// command=ast-check
//
// :1:14: error: expected '{', found '1'
