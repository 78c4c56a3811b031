const F = fn () align(4) void;

// error
// command=ast-check
//
// :1:23: error: function type cannot have an alignment
