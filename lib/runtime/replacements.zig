//! What stands in on a GPU for the parts of `std` that need an operating system. src/sema/decls/replacements.cpp lists them.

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
