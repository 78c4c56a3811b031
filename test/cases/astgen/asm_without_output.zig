fn f() void {
    asm ("");
}

// error
// command=ast-check
//
// :2:5: error: assembly expression with no output must be marked volatile
