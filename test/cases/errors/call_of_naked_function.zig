fn f() callconv(.naked) void {}

export fn entry() void {
    f();
}

// error
//
// :4:5: error: unable to call function with calling convention 'naked'
// :1:1: note: function declared here
