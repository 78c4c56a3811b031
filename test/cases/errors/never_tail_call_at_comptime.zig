fn f() void {}

comptime {
    @call(.never_tail, f, .{});
}

// error
//
// :4:5: error: unable to perform 'never_tail' call at compile-time
