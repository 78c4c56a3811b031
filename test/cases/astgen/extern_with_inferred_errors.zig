extern fn f() !void;

// error
// command=ast-check
//
// :1:15: error: function prototype may not have inferred error set
