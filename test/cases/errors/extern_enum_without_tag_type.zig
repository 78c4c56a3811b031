const S = extern struct {
    a: enum { a },
};

comptime {
    _ = @sizeOf(S);
}

// error
//
// :2:8: error: extern structs cannot contain fields of type 'extern_enum_without_tag_type.S__enum_0'
// :2:8: note: integer tag type of enum is inferred
// :2:8: note: enum declared here
