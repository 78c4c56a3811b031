//! Values that are loaded before a barrier and used after it, when their memory has changed.

const gpu = @import("gpu");

var slots: [1024]u32 addrspace(.shared) = undefined;

export fn probe(in: [*]const u32, out: [*]u32) callconv(.kernel) void {
    const id = gpu.localIndex();
    slots[id] = in[gpu.globalId(0)];
    gpu.barrier();
    const other = slots[id ^ 1];
    gpu.barrier();
    slots[id] = other;
    gpu.barrier();
    out[gpu.globalId(0)] = slots[id] +% 3 *% other;
}
