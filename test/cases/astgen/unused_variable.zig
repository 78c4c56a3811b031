fn f() void {
    var a: u8 = 1;
}

// error
// command=ast-check
//
// :2:9: error: unused local variable
