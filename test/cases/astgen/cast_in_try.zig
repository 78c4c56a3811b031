fn f() !u8 { return try @errorCast(1); }

// error
// command=ast-check
//
// :1:25: error: @errorCast must have a known result type
// :1:25: note: use @as to provide explicit result type
