//! Only `f32`, `u32` and `bool`, in all the ways that might tempt a compiler to use another width.

const gpu = @import("gpu");

const Sample = struct { weight: f32, is_kept: bool };

const weights = [_]f32{ 0.25, 0.5, 0.25 };
var tile: [64]Sample addrspace(.shared) = undefined;

fn find(values: []const f32, index: u32) ?f32 {
    return if (index < values.len) values[index] else null;
}

export fn blend(in: []const f32, out: []f32, count: *u32, is_loud: bool) callconv(.kernel) void {
    const index = gpu.globalId(0);
    const x = find(in, index) orelse 0;
    tile[@workItemId(0)] = .{ .weight = weights[index % 3], .is_kept = x > 0 };
    gpu.barrier();
    const other = tile[63 - @workItemId(0)];
    if (other.is_kept) _ = @atomicRmw(u32, count, .Add, 1, .monotonic);
    if (is_loud) gpu.print("{d} at {d}\n", .{ x, index });
    out[index] = gpu.waveReduce(.Add, @sin(x) * @exp(x) + @log(x) + @rem(x, other.weight));
}
