fn f() void {
    var a = 1;
    {
        const a = 2;
    }
}

// error
// command=ast-check
//
// :4:15: error: local constant 'a' shadows local variable from outer scope
// :2:9: note: previous declaration here
