fn f() void { const a: u8, const b: u8 = @splat(1); _ = a; _ = b; }

// error
// command=ast-check
//
// :1:42: error: @splat must have a known result type
// :1:40: note: destructure expressions do not provide a single result type
// :1:42: note: use @as to provide explicit result type
