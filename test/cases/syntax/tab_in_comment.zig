// a	b
const a = 1;

// error
// command=ast-check
//
// :1:5: error: comment contains invalid byte: '\t'
