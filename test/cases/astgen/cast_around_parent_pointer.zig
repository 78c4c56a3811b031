const a: *u8 = @ptrCast(@alignCast(@fieldParentPtr("a", @alignCast(1))));

// error
// command=ast-check
//
// :1:36: error: @fieldParentPtr must have a known result type
// :1:36: note: use @as to provide explicit result type
