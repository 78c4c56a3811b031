//! Kernels that panic and print.

const gpu = @import("gpu");

export fn store(at: u32, out: []u32) callconv(gpu.kernel(.{ 2, 2, 1 })) void {
    gpu.print("{}", .{@workGroupId(0)});
    if (gpu.globalId(0) == 3 and gpu.globalId(1) == 1) out[at] = 1;
}

export fn refuse(reason: []const u8) callconv(.kernel) void {
    @panic(reason);
}
