// An atomic sum of denormal numbers.
// not on vulkan: a driver may flush them to zero.
// not on dxil: Direct3D may flush them too.
// not on wgsl: WebGPU may flush them too.
// expect: 6, 1, 2, 3

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    _ = @atomicRmw(f32, @as(*addrspace(.global) f32, @ptrCast(out)), .Add, @bitCast(id), .seq_cst);
}
