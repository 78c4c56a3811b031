fn f() void {
    inline if (a) {}
}

// error
// command=ast-check
//
// :2:12: error: expected 'while' or 'for', found 'if'
