comptime {
    asm (""
        :
        : [a] "r" (1),
    );
}

// error
// command=ast-check
//
// :2:5: error: global assembly cannot have inputs, outputs, or clobbers
