fn f() void {
    var a: u8 = 1;
    _ = a;
}

// error
// command=ast-check
//
// :2:9: error: local variable is never mutated
// :2:9: note: consider using 'const'
