const E = enum(u1) {
    a,
    b,
    c,
};

comptime {
    _ = E.a;
}

// error
//
// :4:5: error: enum tag value '2' too large for type 'u1'
