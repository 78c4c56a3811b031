fn f() void {
    var a: u8 = 1;
    g(a);
}
fn g(_: u8) void {}

// error
// command=ast-check
//
// :2:9: error: local variable is never mutated
// :2:9: note: consider using 'const'
