const S = packed struct {
    a: type,
};

comptime {
    _ = @sizeOf(S);
}

// error
//
// :2:8: error: packed structs cannot contain fields of type 'type'
// :2:8: note: type does not have a bit-packed representation
