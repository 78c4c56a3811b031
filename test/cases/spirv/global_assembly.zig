comptime {
    asm ("OpNop");
}

export fn k() callconv(.kernel) void {}

// error
// target=spirv64-vulkan,spirv64-opencl
//
// error: global assembly is not supported on SPIR-V
