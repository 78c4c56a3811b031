extern fn elsewhere() void;

export fn k() callconv(.kernel) void {
    elsewhere();
}

// error
// target=spirv64-vulkan,spirv64-opencl
//
// :1:8: error: extern function 'elsewhere' has no body, and a SPIR-V module is not linked
