const a = 1 $;

// error
// command=ast-check
//
// :1:13: error: expected ';' after declaration
// :1:13: note: invalid byte: '$'
