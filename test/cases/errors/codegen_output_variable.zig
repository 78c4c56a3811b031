extern var position: @Vector(4, f32) addrspace(.output);

export fn k() callconv(.kernel) void {
    position = @splat(0);
}

// error
// target=spirv64-vulkan
//
// :1:8: error: graphics stages, to which outputs belong, are not supported
