const U = packed union(u4) {
    a: u8,
};

comptime {
    _ = @sizeOf(U);
}

// error
//
// :2:8: error: field bit width does not match backing integer
// :2:8: note: field type 'u8' has bit width '8'
// :1:24: note: backing integer 'u4' has bit width '4'
// :2:8: note: all fields in a packed union must have the same bit width
