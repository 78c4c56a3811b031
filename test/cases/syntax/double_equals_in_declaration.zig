const a == 1;

// error
// command=ast-check
//
// :1:9: error: variable initialized with '==' instead of '='
