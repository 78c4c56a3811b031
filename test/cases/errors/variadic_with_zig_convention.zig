comptime {
    _ = fn (u8, ...) void;
}

// error
//
// :2:9: error: variadic function does not support 'auto' calling convention
