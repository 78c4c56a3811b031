fn f() void {
    a: while (true) {} else continue :a;
}

// error
// command=ast-check
//
// :2:29: error: continue outside of loop or labeled switch expression
