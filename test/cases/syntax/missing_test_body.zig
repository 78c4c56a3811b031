test "a";

// error
// command=ast-check
//
// :1:9: error: expected block, found ';'
