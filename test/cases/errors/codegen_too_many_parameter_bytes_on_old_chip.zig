export fn k(_: u8, _: extern struct { words: [1024]u32 }) callconv(.kernel) void {}

// error
// target=nvptx64-cuda:sm_61
// flags=-femit-asm=/dev/null
//
// :1:8: error: kernel has 4100 bytes of parameters, but sm_61 allows 4096
