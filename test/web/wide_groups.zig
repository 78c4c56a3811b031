//! Needs a feature and a limit that a device lacks by default.

const gpu = @import("gpu");

var sums: [5000]u32 addrspace(.shared) = undefined;

export fn lanes(at: u32, out: *u32) callconv(gpu.kernel(.{ 4, 1, 1 })) void {
    sums[at + gpu.localIndex()] = @popCount(gpu.ballot(true));
    gpu.barrier();
    if (gpu.localIndex() == 0) out.* = sums[at + 1];
}
