//! The groups of each row of the grid run one program.

const gpu = @import("gpu");
const prelude = @import("prelude.zig");
const programs = @import("programs.zig");

export fn run(
    noalias inputs: [*]addrspace(.global) const prelude.Inputs,
    noalias blocks: [*]addrspace(.global) prelude.Block,
) callconv(gpu.kernel(.{ prelude.group_size, 1, 1 })) void {
    @setEvalBranchQuota(1_000_000);
    const own = &inputs[gpu.globalId(0)];
    const block: prelude.Results = &blocks[@workGroupId(1)].bytes;
    const results = prelude.resultsIn(block);
    switch (@workGroupId(1)) {
        inline 0...programs.all.len - 1 => |index| prelude.run(programs.all[index], own, block, results),
        else => {},
    }
}
