export fn entry() void {
    for (runtime([*]const u8, "a")) |_| {}
}

fn runtime(comptime T: type, value: T) T {
    return value;
}

// error
//
// :2:5: error: unbounded for loop
// :2:17: note: type '[*]const u8' has no upper bound
