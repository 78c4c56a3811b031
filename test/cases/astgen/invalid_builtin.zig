const a = @nothing();

// error
// command=ast-check
//
// :1:11: error: invalid builtin function: '@nothing'
