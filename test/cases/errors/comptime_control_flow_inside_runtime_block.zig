export fn entry() void {
    inline for (0..2) |_| {
        if (runtime(bool, true)) continue;
    }
}

fn runtime(comptime T: type, value: T) T {
    return value;
}

// error
//
// :3:34: error: comptime control flow inside runtime block
// :3:20: note: runtime control flow here
