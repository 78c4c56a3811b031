extern fn f(..., a: u8) void;

// error
// command=ast-check
//
// :1:18: error: function prototype has parameter after varargs
