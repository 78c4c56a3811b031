inline fn f() void {
    f();
}

export fn entry() void {
    f();
}

// error
//
// :2:6: error: inline call is recursive
// :6:6: note: called inline here
