fn f() void
const a = 1;

// error
// command=ast-check
//
// :1:12: error: expected ';' or block after function prototype
