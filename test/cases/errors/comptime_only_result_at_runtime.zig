export fn entry(number: u8) void {
    _ = @as(union { number: u8, T: type }, .{ .number = number });
}

export fn wrapped(holder: *const struct { T: ?type }) void {
    _ = holder.T;
}

export fn failure(number: u8) void {
    const err = if (number == 0) error.Zero else error.Other;
    _ = @as(anyerror!type, err) catch {};
}

// error
//
// :2:57: error: unable to resolve comptime value
// :2:57: note: initializer of comptime-only union 'comptime_only_result_at_runtime.entry__union_0' must be comptime-known
// :2:33: note: union requires comptime because of this field
// :2:33: note: types are not available at runtime
// :6:15: error: cannot load comptime-only type '?type'
// :6:15: note: pointer of type '*const ?type' is runtime-known
// :11:9: error: values of type 'anyerror!type' must be comptime-known, but this one is not
// :11:9: note: types are not available at runtime
