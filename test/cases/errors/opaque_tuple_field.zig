comptime {
    _ = struct { anyopaque };
}

// error
//
// :2:18: error: opaque types have unknown size and therefore cannot be directly embedded in tuples
