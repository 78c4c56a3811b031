/// a
test {}

// error
// command=ast-check
//
// :1:1: error: documentation comments cannot be attached to tests
