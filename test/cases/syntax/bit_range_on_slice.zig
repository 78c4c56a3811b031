const a = []align(1:2:3) u8;

// error
// command=ast-check
//
// :1:20: error: bit range only allowed on single item pointers
