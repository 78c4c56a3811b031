const spirv = @import("std").spirv;

const Numbers = extern struct { count: u32, items: @SpirvType(.{ .runtime_array = u32 }) };

const numbers = @extern(*addrspace(.storage_buffer) Numbers, .{
    .name = "numbers",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } },
});
const weights = @extern(*addrspace(.uniform) const extern struct { scale: u32 }, .{
    .name = "weights",
    .decoration = .{ .descriptor = .{ .set = 0, .binding = 1 } },
});
extern const settings: extern struct { offset: u32 } addrspace(.push_constant);
extern var tile: [4]u32 addrspace(.shared);

/// Reverses each four numbers, scales them, and adds to them.
export fn reverse() callconv(.{ .spirv_kernel = .{ .x = 4, .y = 1, .z = 1 } }) void {
    const i = spirv.global_invocation_id[0];
    const lane = spirv.local_invocation_id[0];
    tile[lane] = numbers.items[i];
    spirv.workgroupBarrier();
    numbers.items[i] = tile[3 - lane] * weights.scale + settings.offset + spirv.specConst(u32, 0, 7);
    if (i == 0) numbers.count = numbers.items.len;
}
