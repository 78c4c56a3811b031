const S = packed struct {
    a: *u8,
};

comptime {
    _ = @sizeOf(S);
}

// error
//
// :2:8: error: packed structs cannot contain fields of type '*u8'
// :2:8: note: pointers cannot be directly bitpacked
// :2:8: note: consider using 'usize' and '@intFromPtr'
