//! Turns a failure into an error, and keeps its text for `Device.lastError`.

const std = @import("std");
const api = @import("api.zig");
const Device = @import("Device.zig");
const Error = Device.Error;

pub threadlocal var last: std.ArrayList(u8) = .empty;

pub fn check(device: Device, result: api.Result) Error!void {
    const cause: Error = switch (result) {
        .ok => return,
        .kernel_failed => error.KernelFailed,
        .device_lost => error.DeviceLost,
        .out_of_memory => error.OutOfMemory,
        .out_of_device_memory => error.OutOfDeviceMemory,
        else => if (device.handle == null) error.NoDevice else error.InvalidRequest,
    };
    return record(device, cause, "{s}", .{device.functions.error_message()});
}

/// For what the runtime does not find itself.
pub fn fail(device: Device, cause: Error, comptime format: []const u8, parts: anytype) Error {
    return record(device, cause, "error: " ++ format ++ "\n", parts);
}

/// The text is whole, as the command line would print it.
pub fn record(device: Device, cause: Error, comptime format: []const u8, parts: anytype) Error {
    last.clearRetainingCapacity();
    try last.print(std.heap.c_allocator, format, parts);
    if (!device.is_quiet) std.debug.print("{s}\n", .{std.mem.trimEnd(u8, last.items, "\n")});
    return cause;
}
