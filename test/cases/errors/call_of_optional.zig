export fn entry() void {
    runtime(?*const fn () void, null)();
}

fn runtime(comptime T: type, value: T) T {
    return value;
}

// error
//
// :2:12: error: cannot call optional type '?*const fn () void'
// :2:12: note: consider using '.?', 'orelse' or 'if'
