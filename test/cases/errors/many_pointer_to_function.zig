comptime {
    _ = [*]fn () void;
}

// error
//
// :2:12: error: function pointers must be single pointers
