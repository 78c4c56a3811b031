const a = 1;
fn f() void {
    const a = 2;
}

// error
// command=ast-check
//
// :3:11: error: local constant shadows declaration of 'a'
// :1:1: note: declared here
