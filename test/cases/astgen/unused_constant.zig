fn f() void {
    const a = 1;
}

// error
// command=ast-check
//
// :2:11: error: unused local constant
