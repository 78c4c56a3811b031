comptime {
    return;
}

// error
// command=ast-check
//
// :2:5: error: 'return' outside function scope
