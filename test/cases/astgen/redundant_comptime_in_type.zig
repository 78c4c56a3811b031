fn f() comptime u8 {}

// error
// command=ast-check
//
// :1:8: error: redundant comptime keyword in already comptime scope
