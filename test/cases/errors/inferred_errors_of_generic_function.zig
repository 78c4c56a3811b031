fn f(_: anytype) !void {}

export fn entry() void {
    _ = @typeInfo(@typeInfo(@typeInfo(@TypeOf(f)).@"fn".return_type.?).error_union.error_set);
}

// error
//
// :1:1: error: cannot resolve inferred error set of generic function type 'fn (anytype) @typeInfo(@typeInfo(@TypeOf(inferred_errors_of_generic_function.f)).@"fn".return_type.?).error_union.error_set!void'
// :4:9: note: the error set is needed here
