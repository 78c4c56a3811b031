const failed: anyerror!u8 = error.Full;

export fn caught() u8 {
    return failed catch unreachable;
}

export fn switched() u8 {
    return failed catch |err| switch (err) {
        error.Empty => 0,
        else => unreachable,
    };
}

comptime {
    _ = failed catch {
        unreachable;
    };
}

// error
//
// :4:25: error: caught unexpected error 'Full'
// :10:17: error: caught unexpected error 'Full'
// :16:9: error: caught unexpected error 'Full'
// :16:9: note: 'comptime' keyword forces comptime evaluation
