const a = [1]const u8;

// error
// command=ast-check
//
// :1:14: error: pointer modifier 'const' not allowed on array child type
