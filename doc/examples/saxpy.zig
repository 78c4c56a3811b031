const gpu = @import("gpu");

/// y = a * x + y, one element for each work item.
export fn saxpy(a: f32, x: []const f32, y: []f32) callconv(.kernel) void {
    const i = gpu.globalId(0);
    if (i < y.len) y[i] = a * x[i] + y[i];
}

/// y[i] = a * i + b.
export fn ramp(a: f32, b: f32, y: []f32) callconv(.kernel) void {
    const i = gpu.globalId(0);
    if (i < y.len) y[i] = a * @as(f32, @floatFromInt(i)) + b;
}
