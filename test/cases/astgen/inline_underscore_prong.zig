fn f() void {
    switch (1) {
        inline _ => {},
    }
}

// error
// command=ast-check
//
// :3:16: error: cannot inline '_' prong
