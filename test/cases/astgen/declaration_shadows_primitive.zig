const bool = 1;

// error
// command=ast-check
//
// :1:7: error: name shadows primitive 'bool'
// :1:7: note: consider using @"bool" to disambiguate
