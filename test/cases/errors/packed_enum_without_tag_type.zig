const S = packed struct {
    a: enum { a, b },
};

comptime {
    _ = @sizeOf(S);
}

// error
//
// :2:8: error: packed structs cannot contain fields of type 'packed_enum_without_tag_type.S__enum_0'
// :2:8: note: integer tag type of enum is inferred
// :2:8: note: consider explicitly specifying the integer tag type
// :2:8: note: enum declared here
