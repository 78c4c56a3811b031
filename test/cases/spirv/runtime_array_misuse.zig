const Floats = @SpirvType(.{ .runtime_array = f32 });

comptime {
    _ = @sizeOf(extern struct { items: Floats, after: u32 });
}

comptime {
    _ = @SpirvType(.{ .runtime_array = Floats });
}

export fn k() callconv(.kernel) void {
    const buffer = @extern(*addrspace(.storage_buffer) extern struct { items: Floats }, .{
        .name = "buffer",
        .decoration = .{ .descriptor = .{ .set = 0, .binding = 0 } },
    });
    const copy = buffer.items;
    _ = copy;
}

// error
// target=spirv64-vulkan
//
// :4:40: error: a field of type '@SpirvType(.runtime_array, f32)' must be the last field of an extern struct
// :8:21: error: a runtime array cannot hold '@SpirvType(.runtime_array, f32)', which is not an extern type with a size
// :16:24: error: cannot load SPIR-V runtime array value
