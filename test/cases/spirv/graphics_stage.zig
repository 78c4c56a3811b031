export fn v() callconv(.spirv_vertex) void {}

// error
// target=spirv64-vulkan
//
// :1:8: error: graphics stages such as 'spirv_vertex' are not supported; kzig compiles compute kernels
