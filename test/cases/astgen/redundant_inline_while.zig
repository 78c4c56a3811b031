comptime {
    inline while (false) {}
}

// error
// command=ast-check
//
// :2:5: error: redundant inline keyword in comptime scope
