const a = -0;

// error
// command=ast-check
//
// :1:12: error: integer literal '-0' is ambiguous
// :1:12: note: use '0' for an integer zero
// :1:12: note: use '-0.0' for a floating-point signed zero
