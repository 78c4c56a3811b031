const U = union {
    a: opaque {},
};

comptime {
    _ = @sizeOf(U);
}

// error
//
// :2:8: error: cannot directly embed opaque type 'opaque_field.U__opaque_0' in union
// :2:8: note: opaque types have unknown size
// :2:8: note: opaque declared here
