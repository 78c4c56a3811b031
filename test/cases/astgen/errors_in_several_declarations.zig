const a = x;
const b = y;
fn f() void {
    const c = 1;
    const d = z;
}

// error
// command=ast-check
//
// :1:11: error: use of undeclared identifier 'x'
// :2:11: error: use of undeclared identifier 'y'
// :5:15: error: use of undeclared identifier 'z'
