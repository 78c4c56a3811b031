const E = enum { a, b };

const U = union(E) {
    a: u8,
};

comptime {
    _ = @sizeOf(U);
}

// error
//
// :3:11: error: enum field 'b' missing from union
// :1:21: note: enum field here
