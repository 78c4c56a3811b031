const a = 0b12;
const b = 12a;
const c = 0xg;
const d = 1p1;
const e = 0o8;

// error
// command=ast-check
//
// :1:14: error: invalid digit '2' for binary base
// :2:13: error: invalid digit 'a' for decimal base
// :3:13: error: invalid digit 'g' for hex base
// :4:12: error: invalid digit 'p' for decimal base
// :5:13: error: invalid digit '8' for octal base
