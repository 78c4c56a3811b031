const Floats = @SpirvType(.{ .runtime_array = f32 });

export fn notLast() callconv(.kernel) void {
    _ = @alignOf(extern struct { items: Floats, count: u32 });
}

export fn loadedWhole(items: *Floats) callconv(.kernel) void {
    _ = items.*;
}

export fn lengthOutsideBuffer(items: *Floats) callconv(.kernel) void {
    _ = items.len;
}

export fn elementWithoutLayout() callconv(.kernel) void {
    _ = @SpirvType(.{ .runtime_array = []u8 });
}

export fn sampler() callconv(.kernel) void {
    _ = @SpirvType(.sampler);
}

export fn graphicsInput() callconv(.kernel) void {
    _ = @extern(*addrspace(.input) f32, .{ .name = "shade", .decoration = .{ .location = 0 } });
}

// error
// target=spirv64-vulkan
//
// :4:41: error: a field of type '@SpirvType(.runtime_array, f32)' must be the last field of an extern struct
// :8:14: error: cannot load SPIR-V runtime array value
// :12:14: error: a runtime array has a length only in address space 'storage_buffer'
// :16:21: error: a runtime array cannot hold '[]u8', which is not an extern type with a size
// :20:21: error: SPIR-V images and samplers are not supported, so there is no 'sampler' type
// :24:42: error: decoration 'location' is for graphics stages, which are not supported
