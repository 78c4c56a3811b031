test "a" {}
test "a" {}

// error
// command=ast-check
//
// :1:6: error: duplicate test name 'a'
// :2:6: note: duplicate test here
// :1:1: note: struct declared here
