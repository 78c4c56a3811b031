const T = i0;

// error
// command=ast-check
//
// :1:11: error: signed integer cannot have bit width 0
