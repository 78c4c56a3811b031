const a = 012;
const b = 01.5;
const c = 0_1;

// error
// command=ast-check
//
// :1:11: error: number '012' has leading zero
// :1:11: note: use '0o' prefix for octal literals
// :2:11: error: number '01.5' has leading zero
// :3:11: error: number '0_1' has leading zero
// :3:11: note: use '0o' prefix for octal literals
