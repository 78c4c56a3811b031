fn f() void {
    var a: u8;
}

// error
// command=ast-check
//
// :2:14: error: expected '=', found ';'
