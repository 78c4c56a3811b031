const F = fn () linksection("a") void;

// error
// command=ast-check
//
// :1:29: error: function type cannot have a linksection
