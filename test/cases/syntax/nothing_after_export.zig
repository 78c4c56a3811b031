export a

// error
// command=ast-check
//
// :1:8: error: expected variable declaration or function, found 'an identifier'
