fn f() void {}}

// error
// command=ast-check
//
// :1:15: error: expected 'EOF', found '}'
