const a = "ab\q";

// error
// command=ast-check
//
// :1:15: error: invalid escape character: 'q'
