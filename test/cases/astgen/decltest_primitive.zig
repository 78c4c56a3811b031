test u8 {}

// error
// command=ast-check
//
// :1:6: error: cannot test a primitive
