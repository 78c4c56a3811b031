const a = 1;
//! b

// error
// command=ast-check
//
// :1:13: error: expected type expression, found 'a document comment'
