extern "a\x00" fn f() void;

// error
// command=ast-check
//
// :1:8: error: library name cannot contain null bytes
