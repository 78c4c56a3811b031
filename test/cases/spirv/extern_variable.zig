extern var elsewhere: u32;

export fn k() callconv(.kernel) void {
    elsewhere = 1;
}

// error
// target=spirv64-vulkan,spirv64-opencl
//
// :1:8: error: extern variable 'elsewhere' has no definition, and a SPIR-V module is not linked
