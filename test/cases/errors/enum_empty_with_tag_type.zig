const E = enum(u8) {};

comptime {
    _ = @typeInfo(E);
}

// error
//
// :1:16: error: empty exhaustive enums must be backed by 'noreturn'
