comptime {
    inline for (0..1) |_| {}
}

// error
// command=ast-check
//
// :2:5: error: redundant inline keyword in comptime scope
