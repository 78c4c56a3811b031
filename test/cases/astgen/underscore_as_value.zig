const a = _;

// error
// command=ast-check
//
// :1:11: error: '_' used as an identifier without @"_" syntax
