const a = comptime 1;

// error
// command=ast-check
//
// :1:11: error: redundant comptime keyword in already comptime scope
