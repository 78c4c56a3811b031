const E = enum { a, b };

const U = union(E) {
    b: u8,
    a: u8,
};

comptime {
    _ = @sizeOf(U);
}

// error
//
// :3:11: error: union field order does not match tag enum field order
// :5:5: note: union field 'a' is index 1
// :1:18: note: enum field 'a' is index 0
