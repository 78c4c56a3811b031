//! Does what kernel.zig does, to the files `inputs` and `blocks`. It is kept clear of most of `std`, to compile quickly.

const std = @import("std");
const linux = std.os.linux;
const prelude = @import("prelude.zig");
const programs = @import("programs.zig");

pub const panic = std.debug.no_panic;
pub const std_options_debug_threaded_io = null;
pub const std_options: std.Options = .{ .enable_segfault_handler = false, .signal_stack_size = null, .unexpected_error_tracing = false };

fn mapFile(comptime T: type, path: [*:0]const u8) *T {
    const file = linux.open(path, .{ .ACCMODE = .RDWR }, 0);
    return @ptrFromInt(linux.mmap(null, @sizeOf(T), .{ .READ = true, .WRITE = true }, .{ .TYPE = .SHARED }, @intCast(file), 0));
}

pub fn main() void {
    @setEvalBranchQuota(1_000_000);
    const inputs = mapFile([prelude.group_count * prelude.group_size]prelude.Inputs, "inputs");
    const blocks = mapFile([programs.all.len]prelude.Block, "blocks");
    for (inputs, 0..) |*own, index| {
        prelude.host_position = .{ .group = @intCast(index / prelude.group_size), .item = @intCast(index % prelude.group_size) };
        inline for (programs.all, 0..) |program, number| {
            const block: prelude.Results = &blocks[number].bytes;
            prelude.run(program, own, block, prelude.resultsIn(block));
        }
    }
}
