export fn entry() void {
    var x: anyopaque = undefined;
    _ = &x;
}

// error
//
// :2:12: error: non-extern variable with opaque type 'anyopaque'
