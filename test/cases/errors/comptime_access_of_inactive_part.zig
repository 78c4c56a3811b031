comptime {
    var either: union { wide: u32, narrow: u8 } = .{ .wide = 1 };
    const wide = &either.wide;
    either = .{ .narrow = 1 };
    _ = wide.*;
}

comptime {
    var maybe: ?u8 = 1;
    const payload = &maybe.?;
    maybe = null;
    payload.* = 2;
}

comptime {
    var result: anyerror!u8 = 1;
    const payload = &(result catch unreachable);
    result = error.Failed;
    _ = payload.*;
}

comptime {
    var maybe: ?u8 = 1;
    const payload = &maybe.?;
    maybe = undefined;
    _ = payload.*;
}

// error
//
// :5:13: error: access of inactive union field
// :12:12: error: attempt to use null value
// :19:16: error: attempt to unwrap error: Failed
// :26:16: error: use of undefined value here causes illegal behavior
