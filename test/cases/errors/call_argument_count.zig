fn f(_: u8) void {}

export fn entry() void {
    f();
}

// error
//
// :4:5: error: expected 1 argument(s), found 0
// :1:1: note: function declared here
