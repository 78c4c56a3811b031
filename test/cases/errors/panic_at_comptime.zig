comptime {
    @panic("a");
}

// error
//
// :2:5: error: encountered @panic at comptime: a
