fn f() void {
    switch (1) {
        _ => {},
        _ => {},
    }
}

// error
// command=ast-check
//
// :4:9: error: multiple '_' prongs in switch expression
// :3:9: note: previous '_' prong here
