a: u8,
const b = 1;
c: u8,

// error
// command=ast-check
//
// :2:1: error: declarations are not allowed between container fields
// :1:1: note: field before declarations here
// :3:1: note: field after declarations here
