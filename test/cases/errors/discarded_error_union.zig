export fn entry() void {
    _ = runtime(anyerror!void, {});
}

fn runtime(comptime T: type, value: T) T {
    return value;
}

// error
//
// :2:16: error: error union is discarded
// :2:16: note: consider using 'try', 'catch', or 'if'
