inline fn f() void {}

export fn entry() void {
    @call(.never_inline, f, .{});
}

// error
//
// :4:5: error: cannot perform inline call with 'never_inline' modifier
