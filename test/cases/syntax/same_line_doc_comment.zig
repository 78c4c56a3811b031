const a = 1; /// b
const c = 1;

// error
// command=ast-check
//
// :1:14: error: same line documentation comment
