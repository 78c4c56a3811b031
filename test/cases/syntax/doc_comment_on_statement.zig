fn f() void {
    /// a
    f();
}

// error
// command=ast-check
//
// :2:5: error: expected statement, found 'a document comment'
