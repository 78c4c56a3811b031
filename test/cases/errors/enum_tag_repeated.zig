const E = enum(u8) {
    a = 1,
    b = 1,
};

comptime {
    _ = E.a;
}

// error
//
// :3:9: error: enum tag value '1' for field 'b' already taken
// :2:9: note: previous occurrence in field 'a'
