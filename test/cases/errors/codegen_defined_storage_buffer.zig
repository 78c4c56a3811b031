var total: u32 addrspace(.storage_buffer) = 0;

export fn k() callconv(.kernel) void {
    total = 1;
}

// error
// target=spirv64-vulkan
//
// :1:1: error: a variable in address space 'storage_buffer' must be extern
