fn f() void {
    const a = 1;
    _ = struct {
        fn g(a: u8) void {}
    };
}

// error
// command=ast-check
//
// :4:14: error: function parameter 'a' shadows local constant from outer scope
// :2:11: note: previous declaration here
// :2:11: error: unused local constant
