threadlocal const a = 1;

// error
// command=ast-check
//
// :1:1: error: threadlocal variable cannot be constant
