export fn v(group: @import("gpu").GroupId(u32)) callconv(.spirv_vertex) void {
    _ = group;
}

// error
// target=spirv64-vulkan
//
// :1:42: error: 'gpu.entry.GroupId(u32)' is for compute kernels, but this is a 'spirv_vertex' entry point
