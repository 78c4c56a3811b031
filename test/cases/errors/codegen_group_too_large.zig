export fn k() callconv(@import("gpu").kernel(.{ 64, 32, 1 })) void {}

// error
// flags=-femit-asm=/dev/null
// target=nvptx64-cuda
//
// :1:8: error: a group has at most 1024 items on nvptx64
