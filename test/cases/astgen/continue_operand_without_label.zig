fn f() void {
    while (true) {
        continue 1;
    }
}

// error
// command=ast-check
//
// :3:9: error: cannot continue with operand without label
