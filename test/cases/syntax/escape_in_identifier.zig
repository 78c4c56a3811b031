const @"a\q" = 1;

// error
// command=ast-check
//
// :1:11: error: invalid escape character: 'q'
