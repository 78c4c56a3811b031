extern const workgroup_id: u32 addrspace(.input);

export fn k(out: *u32) callconv(.kernel) void {
    out.* = workgroup_id;
}

// error
// target=spirv64-vulkan
//
// :1:8: error: built-in 'workgroup_id' has type '@Vector(3, u32)', not 'u32'
