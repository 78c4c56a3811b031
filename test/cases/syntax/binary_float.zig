const a = 0b1.1;
const b = 0o1e1;

// error
// command=ast-check
//
// :1:12: error: invalid base for float literal
// :2:14: error: invalid digit 'e' for octal base
