fn f() void { const a: u8, const b = .{ @intCast(1), @intCast(1) }; _ = a; _ = b; }

// error
// command=ast-check
//
// :1:54: error: @intCast must have a known result type
// :1:54: note: use @as to provide explicit result type
