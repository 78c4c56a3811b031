fn f() void {}

export fn entry() void {
    @call(.auto, f, 1);
}

// error
//
// :4:21: error: expected a tuple, found 'comptime_int'
