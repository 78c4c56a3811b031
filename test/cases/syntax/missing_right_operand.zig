const a = 1 + ;

// error
// command=ast-check
//
// :1:15: error: expected expression, found ';'
