//! Launches from a program. These run on the device that $KZIG_DEVICE names.

const std = @import("std");
const gpu = @import("gpu");
const expectEqual = std.testing.expectEqual;
const expectError = std.testing.expectError;

const one: gpu.Device.Grid = .{ .items = .{ .x = 1 } };

fn open() !gpu.Device {
    return gpu.Device.open(.{ .quiet = true });
}

fn contents(comptime len: usize, buffer: anytype) ![len]@TypeOf(buffer).Element {
    var elements: [len]@TypeOf(buffer).Element = undefined;
    try buffer.read(&elements);
    return elements;
}

fn expectSaid(device: gpu.Device, part: []const u8) !void {
    if (std.mem.find(u8, device.lastError(), part) == null) try std.testing.expectEqualStrings(part, device.lastError());
}

export fn add(amount: u32, at: gpu.DispatchThreadId(u32), values: []u32) callconv(.kernel) void {
    values[at.value] += amount;
}

test "launches run in order, on wholes and on slices" {
    const device = try open();
    defer device.close();
    const values = try device.upload(u32, &.{ 1, 2, 3, 4, 5, 6, 7 });
    var amount: u8 = 10;
    try device.launch(add, .{ .items = .{ .x = 7 } }, .{ amount, values });
    amount = 100;
    try device.launch(add, .{ .groups = .{ .x = 1 }, .group_size = .{ .x = 2 } }, .{ amount, values.slice(1, 5).slice(2, 4) });
    try std.testing.expect(try device.waitTimed() > 0);
    try expectEqual(.{ 11, 12, 13, 114, 115, 16, 17 }, try contents(7, values));
}

const Mode = enum(u8) { off, double = 7 };
const Flags = packed struct(u8) { low: u3, high: u5 };

fn mix(mode: Mode, flags: Flags, lanes: @Vector(3, f32), _: u0, pair: *const [2]f32, extra: ?*const f32, out: *f32) callconv(.kernel) void {
    const sum = @reduce(.Add, lanes) + pair[0] * pair[1] + flags.high + if (extra) |more| more.* else 0;
    out.* = if (mode == .double) 2 * sum else sum;
}

test "each kind of parameter" {
    const device = try open();
    defer device.close();
    const out = try device.alloc(f32, 1);
    const pair = try device.upload(f32, &.{ 10, 20 });
    try device.launch(mix, one, .{ .double, .{ .low = 1, .high = 9 }, .{ 1, 2, 3 }, 0, pair, null, out });
    try expectEqual(.{430}, try contents(1, out));
    var extra: ?gpu.Buffer(f32) = null;
    extra = pair.slice(1, 2);
    try device.launch(mix, one, .{ Mode.off, Flags{ .low = 0, .high = 0 }, @as(@Vector(3, f32), @splat(1)), 0, pair, extra, out });
    try expectEqual(.{223}, try contents(1, out));
    try expectError(error.InvalidRequest, device.launch(mix, one, .{ .off, .{ .low = 0, .high = 0 }, .{ 0, 0, 0 }, 0, pair.slice(0, 1), null, out }));
}

const View = extern struct { data: [*]addrspace(.global) const u32, scale: u32 = 3 };
const Plain = extern struct { data: [*]const u32, index: u32 };

fn gather(view: View, plain: Plain, views: [*]const View, out: *u32) callconv(.kernel) void {
    out.* = view.data[0] * view.scale + plain.data[plain.index] + views[0].data[0];
}

test "a buffer's address inside a struct, and inside another buffer" {
    const device = try open();
    defer device.close();
    const data = try device.upload(u32, &.{ 1, 20, 300 });
    const views = try device.upload(View, &.{.{ .data = try data.slice(2, 3).address() }});
    const out = try device.alloc(u32, 1);
    try device.launch(gather, one, .{ .{ .data = data }, .{ .data = data, .index = 1 }, views, out });
    try expectEqual(.{323}, try contents(1, out));
    const view: View = .{ .data = try data.address(), .scale = 5 };
    try device.launch(gather, one, .{ view, .{ .data = data, .index = 0 }, views, out });
    try expectEqual(.{306}, try contents(1, out));
}

const Shape = union(enum) { dot, line: u32 };
const table = [_]u32{ 5, 6, 7 };

fn Map(comptime T: type, comptime step: fn (T) T, comptime settings: anytype, comptime tag: std.meta.Tag(Shape)) type {
    return struct {
        fn kernel(values: []T) callconv(.kernel) void {
            const bias = settings.name.len + settings.shape.line + settings.row.* + @intFromBool(tag == .line);
            values[0] = step(values[0]) + bias;
        }
    };
}

test "an instance has the captures of its type" {
    const device = try open();
    defer device.close();
    const local = struct {
        fn twice(x: u64) u64 {
            return 2 * x;
        }
    };
    const values = try device.upload(u64, &.{100});
    inline for (.{ "ab", "abcd" }) |name| {
        const settings = .{ .name = @as([]const u8, name), .shape = Shape{ .line = 10 }, .row = &table[1] };
        try device.launch(Map(u64, local.twice, settings, .line).kernel, one, .{values});
    }
    try expectEqual(.{2 * 219 + 21}, try contents(1, values));
}

var total: u32 = 40;

fn count() callconv(.kernel) void {
    total += 1;
}

fn report(out: *[2]u32) callconv(.kernel) void {
    out.* = .{ total, @intCast(gpu.dynamicShared(u8).len) };
}

test "kernels share a device's copy of a global" {
    const device = try open();
    defer device.close();
    const out = try device.alloc(u32, 2);
    for (0..2) |_| try device.launch(count, one, .{});
    try device.launch(report, .{ .items = .{ .x = 1 }, .shared = 48 }, .{out});
    try expectEqual(.{ 42, 48 }, try contents(2, out));
    try expectEqual(40, total);
}

test "a panic has its line, and the device goes on" {
    const device = try open();
    defer device.close();
    const values = try device.alloc(u32, 1);
    try device.launch(add, .{ .items = .{ .x = 2 } }, .{ 0, values });
    try expectError(error.KernelFailed, contents(1, values));
    try expectSaid(device, "device.zig:25:11");
    try expectSaid(device, "index out of bounds");
    try device.launch(add, one, .{ 5, values });
    try expectEqual(.{5}, try contents(1, values));
}

test "misuse is an error" {
    const device = try open();
    defer device.close();
    const other = try open();
    const foreign = try other.alloc(u32, 1);
    const own = try device.alloc(u32, 1);
    const views = try device.alloc(View, 1);
    try expectError(error.InvalidRequest, device.launch(add, one, .{ 1, foreign }));
    try expectError(error.InvalidRequest, device.launch(gather, one, .{ .{ .data = foreign }, .{ .data = own, .index = 0 }, views, own }));
    try expectSaid(device, "another device");
    other.close();
    try expectError(error.InvalidRequest, foreign.write(&.{1}));
    try expectError(error.InvalidRequest, own.write(&.{ 1, 2 }));
    try expectError(error.InvalidRequest, device.launch(add, .{ .items = .{ .x = 1, .y = 0 } }, .{ 1, own }));
    own.free();
    own.free();
    try expectError(error.InvalidRequest, device.launch(add, one, .{ 1, own }));
    try expectError(error.InvalidRequest, own.address());
    try expectError(error.OutOfDeviceMemory, device.alloc(u8, 1 << 60));
    try expectError(error.OutOfDeviceMemory, device.alloc(u64, 1 << 62));
    try expectError(error.NoDevice, gpu.Device.open(.{ .name = "abacus", .quiet = true }));
}

test "a kernel's address may be taken" {
    try std.testing.expect(@intFromPtr(&add) != @intFromPtr(&count));
}
