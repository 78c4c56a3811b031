fn f() void {
    a: while (true) {
        continue :a 1;
    }
}

// error
// command=ast-check
//
// :3:9: error: cannot continue loop with operand
