struct S { a: u8, };

// error
// command=ast-check
//
// :1:8: error: 'struct S' is invalid
// :1:8: note: to declare a container do 'const S = struct'
