comptime {
    comptime var a = 1;
    a += 1;
}

// error
// command=ast-check
//
// :2:5: error: 'comptime var' is redundant in comptime scope
