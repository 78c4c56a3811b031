const gpu = @import("gpu");
const filter = @import("filter.zig");

/// Each element of `y` is a weighted mean of its neighbours in `x`, which has one more at each end.
export fn blur(x: []const f32, y: []f32) callconv(gpu.kernel(.{ 64, 1, 1 })) void {
    const i = gpu.globalId(0);
    if (i < y.len) y[i] = filter.mean(x[i..][0..3]);
}
