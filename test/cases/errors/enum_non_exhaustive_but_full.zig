const E = enum(u0) { a, _ };

comptime {
    _ = E.a;
}

// error
//
// :1:11: error: non-exhaustive enum specifies every value
