fn f() void {
    var a: u8 linksection("a") = 1;
    a += 1;
}

// error
// command=ast-check
//
// :2:27: error: cannot set section of local variable 'a'
