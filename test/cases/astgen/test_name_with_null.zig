test "a\x00" {}

// error
// command=ast-check
//
// :1:6: error: test name cannot contain null bytes
