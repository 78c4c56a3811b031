fn f() void {
    a: {
        continue :a;
    }
}

// error
// command=ast-check
//
// :3:9: error: continue outside of loop or labeled switch expression
