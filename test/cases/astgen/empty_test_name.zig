test "" {}

// error
// command=ast-check
//
// :1:6: error: empty test name must be omitted
