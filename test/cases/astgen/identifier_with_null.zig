const @"a\x00" = 1;

// error
// command=ast-check
//
// :1:7: error: identifier cannot contain null bytes
