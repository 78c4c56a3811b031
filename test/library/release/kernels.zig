//! The files beside this one are what release 0cbe650 made of it, with `-O safe -fstrip -femit-kernel-info`.

const gpu = @import("gpu");

export var total: u32 addrspace(.global) = 100;

export fn store(out: []u32, index: u32) callconv(.kernel) void {
    gpu.print("index {d}\n", .{index});
    total += index;
    out[index] = total;
}
