export fn entry() void {
    const x = if (runtime(bool, true)) 1 else 2;
    _ = x;
}

fn runtime(comptime T: type, value: T) T {
    return value;
}

// error
//
// :2:15: error: value with comptime-only type 'comptime_int' depends on runtime control flow
// :2:26: note: runtime control flow here
