var level: u32 = 5;

comptime {
    @export(&level, .{ .name = "first" });
    @export(&level, .{ .name = "second" });
}

// error
// target=nvptx64-cuda
// flags=-femit-asm=/dev/null
//
// :5:5: error: this variable is already exported as 'first', and nvptx64 cannot give it a second name
