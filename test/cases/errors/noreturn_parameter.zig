comptime {
    _ = fn (noreturn) void;
}

// error
//
// :2:13: error: parameter of type 'noreturn' not allowed
