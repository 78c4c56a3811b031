comptime {
    asm volatile ("");
}

// error
// command=ast-check
//
// :2:9: error: volatile is meaningless on global assembly
