const std = @import("std");
const api = @import("api.zig");
const failure = @import("failure.zig");
const Device = @import("Device.zig");

/// Elements in a device's memory, or a part of those. It is a handle, and using one that was freed is an error.
pub fn Buffer(comptime T: type) type {
    return struct {
        device: Device,
        handle: ?*api.Buffer = null,
        /// In bytes.
        offset: usize = 0,
        len: usize,
        is_part: bool = false,

        pub const Element = T;
        const Self = @This();

        /// Launches that are queued still have it. A `slice` is freed with its whole, so on one this does nothing.
        pub fn free(buffer: Self) void {
            if (!buffer.is_part) failure.check(buffer.device, buffer.device.functions.buffer_free(buffer.handle)) catch {};
        }

        /// The elements from `start` up to `end`, in place. Like slicing in Zig, it panics if they are not there.
        pub fn slice(buffer: Self, start: usize, end: usize) Self {
            if (start > end or end > buffer.len) {
                std.debug.panic("{d}..{d} is out of bounds for a buffer of {d}", .{ start, end, buffer.len });
            }
            var part = buffer;
            part.offset += start * @sizeOf(T);
            part.len = end - start;
            part.is_part = true;
            return part;
        }

        /// Waits for the launches, and copies all the elements.
        pub fn read(buffer: Self, to: []T) Device.Error!void {
            try buffer.prepareCopy(to.len);
            const bytes = std.mem.sliceAsBytes(to);
            try failure.check(buffer.device, buffer.device.functions.buffer_read(buffer.handle, buffer.offset, bytes.ptr, bytes.len));
        }

        /// Waits for the launches, and replaces all the elements.
        pub fn write(buffer: Self, from: []const T) Device.Error!void {
            try buffer.prepareCopy(from.len);
            const bytes = std.mem.sliceAsBytes(from);
            try failure.check(buffer.device, buffer.device.functions.buffer_write(buffer.handle, buffer.offset, bytes.ptr, bytes.len));
        }

        /// As a kernel holds it, for a struct or another buffer. Only a kernel can follow it, and only until `free`.
        pub fn address(buffer: Self) Device.Error![*]addrspace(.global) T {
            var start: u64 = 0;
            try failure.check(buffer.device, buffer.device.functions.buffer_address(buffer.handle, &start));
            // An empty buffer need not have an address.
            return @ptrFromInt(@max(start + buffer.offset, @alignOf(T)));
        }

        fn prepareCopy(buffer: Self, len: usize) Device.Error!void {
            try buffer.device.wait();
            if (len == buffer.len) return;
            const format = "cannot copy between a buffer of {d} elements and a slice of {d}; 'slice' gives a part";
            return failure.fail(buffer.device, error.InvalidRequest, format, .{ buffer.len, len });
        }
    };
}

/// Null if the type is no `Buffer`.
pub fn ElementOf(comptime Handle: type) ?type {
    if (@typeInfo(Handle) != .@"struct" or !@hasDecl(Handle, "Element")) return null;
    if (@TypeOf(Handle.Element) != type) return null;
    return if (Handle == Buffer(Handle.Element)) Handle.Element else null;
}
