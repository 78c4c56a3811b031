const E = error{ A B };

// error
// command=ast-check
//
// :1:20: error: expected ',' after field
