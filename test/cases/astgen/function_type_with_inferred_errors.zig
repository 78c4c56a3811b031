const F = fn () !void;

// error
// command=ast-check
//
// :1:17: error: function type cannot have an inferred error set
