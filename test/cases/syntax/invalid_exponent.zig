const a = 1e1a;
const b = 1e1e1;
const c = 1e;
const d = 1e+;
const e = 0x1p1p1;
const f = 1e1.5;
const g = 1.e1;

// error
// command=ast-check
//
// :1:14: error: invalid digit 'a' for decimal base
// :2:14: error: duplicate exponent
// :3:12: error: expected digit after 'e'
// :4:13: error: expected digit after '+'
// :5:16: error: duplicate exponent
// :6:14: error: unexpected period after exponent
