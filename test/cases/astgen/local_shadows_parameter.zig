fn f(a: u8) void {
    const a = 1;
}

// error
// command=ast-check
//
// :2:11: error: local constant 'a' shadows function parameter from outer scope
// :1:6: note: previous declaration here
