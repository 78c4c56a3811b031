fn f() void {
    switch (1) {
        "a" => {},
    }
}

// error
// command=ast-check
//
// :3:9: error: cannot switch on strings
