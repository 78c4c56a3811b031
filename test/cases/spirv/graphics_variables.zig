export fn k(out: *f32) callconv(.kernel) void {
    out.* = @import("std").spirv.frag_coord[0];
}

// error
// target=spirv64-vulkan
//
// spirv.zig: error: input 'spirv.frag_coord' is not supported in a compute kernel
