const Empty = enum {};

export fn toNoreturn() void {
    _ = @as(noreturn, 1);
}

export fn toOpaque() void {
    _ = @as(anyopaque, 1);
}

export fn fromUndefined() void {
    _ = @as(Empty, undefined);
}

// error
//
// :4:23: error: cannot cast to noreturn
// :8:24: error: cannot cast to opaque type 'anyopaque'
// :12:20: error: expected type 'coerce_to_uninstantiable_type.Empty', found '@TypeOf(undefined)'
// :12:20: note: cannot coerce to uninstantiable type 'coerce_to_uninstantiable_type.Empty'
// :1:15: note: enum declared here
