comptime {
    @trap();
}

// error
//
// :2:5: error: encountered @trap at comptime
