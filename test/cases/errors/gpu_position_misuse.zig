const gpu = @import("gpu");

export fn shader(_: gpu.GroupIndex) callconv(.{ .amdgcn_cs = .{} }) void {}

const Forged = extern struct {
    value: u32,

    pub fn @"kzig.position"() u32 {
        return 0;
    }
};

export fn forged(_: Forged) callconv(.kernel) void {}

// error
// target=amdgcn-amdhsa
//
// :3:24: error: 'gpu.entry.GroupIndex' is for compute kernels, but this is a 'amdgcn_cs' entry point
// :8:9: error: this function must return 'gpu_position_misuse.Forged'
