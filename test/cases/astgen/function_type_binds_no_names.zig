const a = 1;
const F = fn (a: u8, comptime T: type, b: T) void;

// error
// command=ast-check
//
// :2:43: error: use of undeclared identifier 'T'
