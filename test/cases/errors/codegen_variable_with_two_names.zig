var level: u32 = 5;

comptime {
    @export(&level, .{ .name = "first" });
    @export(&level, .{ .name = "second" });
}

export fn raise() callconv(.kernel) void {
    level += 1;
}

// error
// target=nvptx64-cuda
// flags=-femit-asm=/dev/null
//
// :5:5: error: PTX cannot give a second name to 'first', which a kernel may write
