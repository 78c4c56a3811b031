extern "" fn f() void;

// error
// command=ast-check
//
// :1:8: error: library name cannot be empty
