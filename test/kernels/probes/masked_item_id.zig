// The item's id under a mask of its own differs from lane to lane, in a group of several waves.
// not on opencl: PoCL makes one wave of the whole group.
// items: 128
// expect: 64, 0, 64, 0

const gpu = @import("gpu");

export fn probe(out: [*]addrspace(.global) u32) callconv(gpu.kernel(.{ 128, 1, 1 })) void {
    const id = @workItemId(0);
    const masked = id & (out[8 + id % 2] << 6);
    const second = gpu.shuffle(masked, 1);
    if (id == 64 or id == 66) out[id - 64] = second;
    if (id == 1 or id == 3) out[id] = second;
}
