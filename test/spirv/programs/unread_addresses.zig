//! Addresses that are the same for all items, and that a branch or a loop keeps them all from reading.

const gpu = @import("gpu");

var totals: [4]u32 = .{ 1, 2, 3, 4 };
var slots: [4]u32 addrspace(.shared) = undefined;

export fn probe(in: [*]const u32, out: [*]u32) callconv(.kernel) void {
    const far: usize = in[0] | 1 << 28;
    const len = in[1] % 4 + 1;
    if (gpu.localIndex() < slots.len) slots[gpu.localIndex()] = in[2];
    gpu.barrier();

    var result = in[gpu.globalId(0)];
    if (far < len) result +%= in[far << 8];
    if (far < len + 1) result ^= totals[far];
    if (far < len + 2) result -%= slots[far];
    var at: usize = 0;
    while (at < len) : (at += far) result +%= in[at << 8];
    out[gpu.globalId(0)] = result;
    if (far == 0) totals[0] = result;
}
