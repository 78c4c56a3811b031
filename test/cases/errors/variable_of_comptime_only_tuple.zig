export fn entry() void {
    const a, const b = if (runtime(bool, true)) .{ 1, 2 } else .{ 3, 4 };
    _ = .{ a, b };
}

fn runtime(comptime T: type, value: T) T {
    return value;
}

// error
//
// :2:24: error: value with comptime-only type 'struct { comptime_int, comptime_int }' depends on runtime control flow
// :2:35: note: runtime control flow here
// :2:24: note: tuple requires comptime because of field of type 'comptime_int'
