const a = 0x;
const b = 0x.1;
const c = 0xp1;

// error
// command=ast-check
//
// :1:11: error: expected a digit after base prefix
// :3:11: error: expected a digit after base prefix
