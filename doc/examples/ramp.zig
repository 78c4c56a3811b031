const std = @import("std");
const gpu = @import("gpu");

export fn ramp(step: f32, y: []f32) callconv(.kernel) void {
    const i = gpu.globalId(0);
    y[i] += step * @as(f32, @floatFromInt(i));
}

pub fn main() !void {
    const device = try gpu.Device.open(.{});
    defer device.close();
    const y = try device.upload(f32, &.{ 1, 1, 1, 1 });
    try device.launch(ramp, .{ .items = .{ .x = 4 } }, .{ 2.5, y });
    var result: [4]f32 = undefined;
    try y.read(&result);
    std.debug.print("{any}\n", .{result});
}
