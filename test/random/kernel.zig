//! Each group runs one program, and each item gives it another input.

const gpu = @import("gpu");
const programs = @import("programs.zig");

export fn run(inputs: [*]const [4]u64, out: [*]u64) callconv(.kernel) void {
    const input = inputs[@workItemId(0)];
    out[gpu.globalId(0)] = switch (@workGroupId(0)) {
        inline 0...programs.all.len - 1 => |index| programs.all[index].run(input),
        else => 0,
    };
}
