fn f() void {
    a: u8 = 1;
}

// error
// command=ast-check
//
// :2:5: error: expected 'var' or 'const' before variable declaration
