fn f() void {
    if (a) {} else const b = 1;
}

// error
// command=ast-check
//
// :2:20: error: expected expression or assignment, found 'const'
