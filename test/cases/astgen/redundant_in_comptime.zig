const a = @inComptime();

// error
// command=ast-check
//
// :1:11: error: redundant '@inComptime' in comptime scope
