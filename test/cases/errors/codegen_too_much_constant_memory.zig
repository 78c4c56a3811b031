export const first: [40_000]u8 addrspace(.constant) = @splat(1);
export const second: [40_000]u8 addrspace(.constant) = @splat(2);

// error
// target=nvptx64-cuda
// flags=-femit-asm=/dev/null
//
// :2:8: error: this brings constant memory to 80000 bytes, but sm_90 allows 65536
