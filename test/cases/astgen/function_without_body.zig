fn f() void;

// error
// command=ast-check
//
// :1:1: error: non-extern function has no body
