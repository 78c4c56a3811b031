fn f() void {
    switch (1) {
        else => {},
        else => {},
    }
}

// error
// command=ast-check
//
// :4:9: error: multiple else prongs in switch expression
// :3:9: note: previous else prong here
