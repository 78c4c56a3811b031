fn f() void {
    a: {
        a: {
            break :a;
        }
    }
}

// error
// command=ast-check
//
// :3:9: error: redefinition of label 'a'
// :2:5: note: previous definition here
