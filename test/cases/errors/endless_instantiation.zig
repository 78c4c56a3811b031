fn deeper(comptime depth: u32) void {
    deeper(depth + 1);
}

fn Chain(comptime depth: u32) type {
    return struct { next: Chain(depth + 1) };
}

comptime {
    _ = @sizeOf(Chain(0));
}

export fn entry() void {
    deeper(0);
}

// error
//
// :2:11: error: generic function is instantiated more than 20000 levels deep
// :6:12: error: generic type is instantiated more than 20000 levels deep
// :6:32: note: called at comptime here
