fn f() void {
    var a: u8 = 1;
    _ = struct {
        const b = a;
    };
}

// error
// command=ast-check
//
// :4:19: error: mutable 'a' not accessible from here
// :2:9: note: declared mutable here
// :3:9: note: crosses namespace boundary here
// :2:9: error: local variable is never mutated
// :2:9: note: consider using 'const'
