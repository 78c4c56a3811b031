fn f() void {}

export fn entry() void {
    @call(.compile_time, runtime(*const fn () void, f), .{});
}

fn runtime(comptime T: type, value: T) T {
    return value;
}

// error
//
// :4:33: error: modifier 'compile_time' requires a comptime-known function
