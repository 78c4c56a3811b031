const E = enum(f32) { a };

comptime {
    _ = E.a;
}

// error
//
// :1:16: error: expected integer tag type, found 'f32'
