const F = fn a() void;

// error
// command=ast-check
//
// :1:14: error: function type cannot have a name
