fn f() void {
    const _ = 1;
}

// error
// command=ast-check
//
// :2:11: error: '_' used as an identifier without @"_" syntax
