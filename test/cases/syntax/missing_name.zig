const = 1;

// error
// command=ast-check
//
// :1:7: error: expected 'an identifier', found '='
