export fn k(out: *addrspace(.shared) u32) callconv(.kernel) void {
    out.* = 1;
}

// error
// target=spirv64-vulkan,spirv64-opencl
//
// :1:8: error: a kernel's parameter cannot point into address space 'shared' on SPIR-V
