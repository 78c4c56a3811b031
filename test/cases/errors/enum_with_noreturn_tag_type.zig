const E = enum(noreturn) { a };

comptime {
    _ = @typeInfo(E);
}

// error
//
// :1:16: error: non-empty enums cannot be backed by 'noreturn'
