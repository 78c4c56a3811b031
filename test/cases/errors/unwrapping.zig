fn runtime(comptime T: type) T {
    var value: T = undefined;
    _ = &value;
    return value;
}

export fn payloadOfInteger() void {
    _ = runtime(u8).?;
}

export fn payloadOfErrorUnion() void {
    _ = runtime(anyerror!u8).?;
}

export fn defaultForInteger() void {
    _ = runtime(u8) orelse 1;
}

export fn knownNull() void {
    comptime {
        const none: ?u8 = null;
        _ = none.?;
    }
}

export fn writeToNull() void {
    comptime var none: ?u8 = null;
    none.? = 1;
}

export fn testUndefined() void {
    const unset: ?u8 = undefined;
    _ = unset orelse 1;
}

export fn catchOptional() void {
    _ = runtime(?u8) catch 1;
}

export fn ignorePayload() void {
    if (runtime(anyerror!u8)) {} else |_| {}
}

// error
//
// :8:20: error: expected optional type, found 'u8'
// :12:29: error: expected optional type, found 'anyerror!u8'
// :12:29: note: consider using 'try', 'catch', or 'if'
// :16:21: error: expected optional type, found 'u8'
// :22:17: error: unable to unwrap null
// :28:9: error: unable to unwrap null
// :33:15: error: use of undefined value here causes illegal behavior
// :37:22: error: expected error union type, found '?u8'
// :41:5: error: error union payload is ignored
// :41:5: note: payload value can be explicitly ignored with '|_|'
