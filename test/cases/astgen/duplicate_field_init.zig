const s = .{ .a = 1, .a = 2, .a = 3 };

// error
// command=ast-check
//
// :1:15: error: duplicate struct field name
// :1:23: note: duplicate name here
// :1:31: note: duplicate name here
// :1:12: note: struct declared here
