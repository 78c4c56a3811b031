const a = b.;

// error
// command=ast-check
//
// :1:13: error: expected pointer dereference, optional unwrap, or field access, found ';'
