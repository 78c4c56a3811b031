fn f() void {
    const a = 1;
    const a = 2;
}

// error
// command=ast-check
//
// :3:11: error: redeclaration of local constant 'a'
// :2:11: note: previous declaration here
