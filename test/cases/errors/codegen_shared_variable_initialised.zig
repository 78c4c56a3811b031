var total: u32 addrspace(.shared) = 0;

export fn k(out: *u32) callconv(.kernel) void {
    out.* = total;
}

// error
// flags=-femit-asm=/dev/null
// target=nvptx64-cuda,amdgcn-amdhsa,spirv64-vulkan
//
// :1:1: error: a variable in shared memory must be initialised to 'undefined'
