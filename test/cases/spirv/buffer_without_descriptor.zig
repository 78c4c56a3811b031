extern var buffer: extern struct { first: u32 } addrspace(.storage_buffer);

export fn k() callconv(.kernel) void {
    buffer.first = 1;
}

// error
// target=spirv64-vulkan
//
// :1:8: error: a descriptor decoration goes with address space 'storage_buffer' or 'uniform'
