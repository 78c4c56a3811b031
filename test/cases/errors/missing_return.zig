fn f() u8 {}

export fn entry() void {
    _ = f();
}

// error
//
// :1:8: error: function with non-void return type 'u8' implicitly returns
// :1:11: note: control flow reaches end of body here
