const a = 'ab';
const b = '\nb';
const c = 'éa';

// error
// command=ast-check
//
// :1:13: error: expected single quote ('), found 'b'
// :2:14: error: expected single quote ('), found 'b'
// :3:14: error: expected single quote ('), found 'a'
