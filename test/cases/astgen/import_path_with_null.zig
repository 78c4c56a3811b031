const a = @import("a\x00");

// error
// command=ast-check
//
// :1:19: error: import path cannot contain null bytes
