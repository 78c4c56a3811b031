const S = struct {
    t: type,
};
var a: S = .{ .t = u8 };

comptime {
    _ = &a;
}

// error
//
// :4:8: error: variable of type 'variable_of_comptime_only_struct.S' must be const or comptime
// :2:5: note: struct requires comptime because of this field
// :2:5: note: types are not available at runtime
