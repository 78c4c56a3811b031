const P = [*c]allowzero u8;

// error
// command=ast-check
//
// :1:15: error: C pointers always allow address zero
