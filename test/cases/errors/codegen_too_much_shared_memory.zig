var tile: [20_000]u32 addrspace(.shared) = undefined;

export fn k(i: u32) callconv(.kernel) void {
    tile[i] = i;
}

// error
// flags=-femit-asm=/dev/null
// target=nvptx64-cuda
//
// :3:8: error: kernel needs 80000 bytes of shared memory, but sm_90 allows 49152
// :1:1: note: this variable takes 80000 bytes
