const a = try 1;

// error
// command=ast-check
//
// :1:11: error: 'try' outside function scope
