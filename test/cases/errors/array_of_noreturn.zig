comptime {
    _ = [2]noreturn;
}

// error
//
// :2:12: error: array of 'noreturn' not allowed
