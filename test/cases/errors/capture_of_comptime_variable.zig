export fn address() u8 {
    comptime var count: u8 = 0;
    return struct {
        const pointer = &count;
    }.pointer.*;
}

export fn element() u8 {
    comptime var counts = [_]u8{ 1, 2 };
    counts[0] = 3;
    return struct {
        const first = counts[0];
    }.first;
}

// error
//
// :3:12: error: captured value contains reference to comptime var
// :2:14: note: 'count' points to comptime var declared here
// :11:12: error: captured value contains reference to comptime var
// :9:14: note: 'counts' points to comptime var declared here
