//! What stands in for the parts of `std` that a target lacks. src/sema/decls/replacements.cpp lists them.

const std = @import("std");

pub const print = @import("../gpu/print.zig").print;
pub const testing_allocator = @import("test_heap.zig").allocator;

pub fn defaultLog(
    comptime level: std.log.Level,
    comptime scope: @EnumLiteral(),
    comptime format: []const u8,
    args: anytype,
) void {
    const source = if (scope == .default) "" else "(" ++ @tagName(scope) ++ ")";
    print(level.asText() ++ source ++ ": " ++ format ++ "\n", args);
}

/// On a CPU, where a kernel is only launched. A group size of 1, 1, 1 leaves that to the launch.
pub const kernel: std.lang.CallingConvention = .{ .spirv_kernel = .{ .x = 1, .y = 1, .z = 1 } };
