const E = extern opaque {};

// error
// command=ast-check
//
// :1:11: error: opaque types do not support 'packed' or 'extern'
