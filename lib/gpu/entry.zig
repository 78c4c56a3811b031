//! How a kernel is declared. The compiler fills in a parameter whose type has a `@"kzig.position"`, by calling that.

const CallingConvention = @import("std").lang.CallingConvention;
const position = @import("position.zig");

/// The convention of a kernel whose groups always have this size, like HLSL's `numthreads`.
pub fn kernel(comptime size: [3]u32) CallingConvention {
    if (size[0] == 1 and size[1] == 1 and size[2] == 1) {
        @compileError("a group size of 1, 1, 1 cannot be fixed; use 'callconv(.kernel)' and choose it at launch");
    }
    return .{ .spirv_kernel = .{ .x = size[0], .y = size[1], .z = size[2] } };
}

/// The item's place in its group: `@workItemId`.
pub fn GroupThreadId(comptime T: type) type {
    checkCoordinates("GroupThreadId", T);
    return struct {
        value: T,

        pub inline fn @"kzig.position"() @This() {
            return .{ .value = coordinates(T, .{ @workItemId(0), @workItemId(1), @workItemId(2) }) };
        }
    };
}

/// The group's place in the launch: `@workGroupId`.
pub fn GroupId(comptime T: type) type {
    checkCoordinates("GroupId", T);
    return struct {
        value: T,

        pub inline fn @"kzig.position"() @This() {
            return .{ .value = coordinates(T, .{ @workGroupId(0), @workGroupId(1), @workGroupId(2) }) };
        }
    };
}

/// The item's place in the launch: `globalId`.
pub fn DispatchThreadId(comptime T: type) type {
    checkCoordinates("DispatchThreadId", T);
    return struct {
        value: T,

        pub inline fn @"kzig.position"() @This() {
            return .{ .value = coordinates(T, .{ position.globalId(0), position.globalId(1), position.globalId(2) }) };
        }
    };
}

/// The item's number in its group: `localIndex`.
pub const GroupIndex = struct {
    value: u32,

    pub inline fn @"kzig.position"() GroupIndex {
        return .{ .value = position.localIndex() };
    }
};

fn checkCoordinates(comptime name: []const u8, comptime T: type) void {
    if (T == u32 or T == @Vector(2, u32) or T == @Vector(3, u32)) return;
    @compileError("'" ++ name ++ "' takes u32 or a vector of 2 or 3 u32, found '" ++ @typeName(T) ++ "'");
}

/// As many of the three as `T` holds.
inline fn coordinates(comptime T: type, all: [3]u32) T {
    if (T == u32) return all[0];
    return if (T == @Vector(2, u32)) .{ all[0], all[1] } else .{ all[0], all[1], all[2] };
}
