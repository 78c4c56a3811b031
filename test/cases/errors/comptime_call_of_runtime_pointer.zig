fn f() void {}
var p = &f;

comptime {
    p();
}

// error
//
// :5:5: error: unable to resolve comptime value
// :5:5: note: function being called at comptime must be comptime-known
