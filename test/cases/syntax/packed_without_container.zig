const a = packed u8;

// error
// command=ast-check
//
// :1:18: error: expected a struct, enum or union, found 'an identifier'
