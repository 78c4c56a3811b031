fn f() noreturn {}

export fn entry() void {
    f();
}

// error
//
// :1:8: error: function declared 'noreturn' implicitly returns
// :1:17: note: control flow reaches end of body here
