const a = @import("");

// error
// command=ast-check
//
// :1:19: error: import path cannot be empty
