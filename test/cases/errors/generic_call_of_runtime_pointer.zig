fn f(_: anytype) void {}

export fn entry() void {
    var p = &f;
    _ = &p;
    p(1);
}

// error
//
// :6:5: error: unable to resolve comptime value
// :6:5: note: generic function being called must be comptime-known
