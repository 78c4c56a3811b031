export const first: [40_000]u8 addrspace(.constant) = @splat(1);
const second: [40_000]u8 addrspace(.constant) = @splat(2);

export fn k(x: *u32) callconv(.kernel) void {
    x.* = second[x.*];
}

// error
// target=nvptx64-cuda
// flags=-femit-asm=/dev/null
//
// :2:1: error: this brings constant memory to 80000 bytes, but sm_90 allows 65536
