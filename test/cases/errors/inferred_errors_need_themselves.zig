fn f() !void {
    _ = @typeInfo(@typeInfo(@TypeOf(f())).error_union.error_set);
}

export fn entry() void {
    f() catch {};
}

// error
//
// :2:9: error: function 'inferred_errors_need_themselves.f' uses its own inferred error set here
