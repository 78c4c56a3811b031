fn f() void {
    asm ("" : [a] "r" (b) [c] "r" (d));
}

// error
// command=ast-check
//
// :2:27: error: expected ',', found '['
