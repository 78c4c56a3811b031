fn f() void {
    const a = 1;
    _ = struct {
        test a {}
    };
}

// error
// command=ast-check
//
// :4:14: error: cannot test a local constant
// :2:11: note: local constant declared here
// :2:11: error: unused local constant
