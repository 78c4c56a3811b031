const a = switch (1) { 1 => 2 3 => 4 };

// error
// command=ast-check
//
// :1:31: error: expected ',' after switch prong
