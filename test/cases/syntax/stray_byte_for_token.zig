const $ = 1;

// error
// command=ast-check
//
// :1:7: error: expected 'an identifier', found invalid bytes
// :1:7: note: invalid byte: '$'
