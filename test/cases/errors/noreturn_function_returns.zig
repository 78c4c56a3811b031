fn f() noreturn {
    return;
}

export fn entry() void {
    f();
}

// error
//
// :2:5: error: function declared 'noreturn' returns
// :1:8: note: 'noreturn' declared here
