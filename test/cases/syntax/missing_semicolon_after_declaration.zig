const a = 1
const b = 2;

// error
// command=ast-check
//
// :1:12: error: expected ';' after declaration
