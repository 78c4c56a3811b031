extern var a;

// error
// command=ast-check
//
// :1:8: error: unable to infer variable type
