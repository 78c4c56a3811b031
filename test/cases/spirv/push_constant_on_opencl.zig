extern const settings: extern struct { first: u32 } addrspace(.push_constant);

export fn k(out: *u32) callconv(.kernel) void {
    out.* = settings.first;
}

// error
// target=spirv64-opencl
//
// :1:8: error: address space 'push_constant' is for Vulkan; pass a pointer to the kernel
