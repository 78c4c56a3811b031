fn deeper(comptime depth: u32) void {
    deeper(depth + 1);
}

export fn entry() void {
    deeper(0);
}

// error
//
// :2:11: error: generic function is instantiated more than 20000 levels deep
