fn f() void {
    const a = 1;
    for (0..2) |a| {}
}

// error
// command=ast-check
//
// :3:17: error: capture 'a' shadows local constant from outer scope
// :2:11: note: previous declaration here
