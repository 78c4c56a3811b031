const a = 0xe+1;

// error
// command=ast-check
//
// :1:14: error: sign '+' cannot follow digit 'e' in hex base
