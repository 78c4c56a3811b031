export fn k(_: u8, _: extern struct { words: [8191]u32 }) callconv(.kernel) void {}

// error
// target=nvptx64-cuda
// flags=-femit-asm=/dev/null
//
// :1:8: error: kernel has 32768 bytes of parameters, but sm_90 allows 32764
