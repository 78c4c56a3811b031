extern const settings: extern struct { first: u32 } addrspace(.push_constant);

export fn k(out: *u32) callconv(.kernel) void {
    out.* = settings.first;
}

// error
// target=spirv64-vulkan
//
// :3:8: error: a kernel's parameters are its push constants, so it cannot also use a 'push_constant' variable
// :1:8: note: variable declared here
