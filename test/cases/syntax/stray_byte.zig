const a = #;

// error
// command=ast-check
//
// :1:11: error: expected expression, found 'invalid token'
// :1:11: note: invalid byte: '#'
