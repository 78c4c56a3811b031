const a: [_]u8 = .{1};

// error
// command=ast-check
//
// :1:11: error: unable to infer array size
