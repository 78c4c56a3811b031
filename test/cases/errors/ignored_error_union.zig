export fn entry() void {
    runtime(anyerror!void, {});
}

fn runtime(comptime T: type, value: T) T {
    return value;
}

// error
//
// :2:12: error: error union of type 'anyerror!void' is ignored
// :2:12: note: consider using 'try', 'catch', or 'if'
