comptime {
    _ = @SpirvType(.sampler);
}

// error
// target=spirv64-vulkan,spirv64-opencl
//
// :2:21: error: SPIR-V images and samplers are not supported, so there is no 'sampler' type
