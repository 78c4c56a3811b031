const a = 1;
fn f(a: u8) void {}

// error
// command=ast-check
//
// :2:6: error: function parameter shadows declaration of 'a'
// :1:1: note: declared here
