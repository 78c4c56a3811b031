fn f() void {
    const a = 1;
    _ = struct {
        const a = 2;
    };
}

// error
// command=ast-check
//
// :4:15: error: declaration 'a' shadows local constant from outer scope
// :2:11: note: previous declaration here
