fn f() void {
    a: {}
}

// error
// command=ast-check
//
// :2:5: error: unused block label
