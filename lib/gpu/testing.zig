//! For `test` blocks that run on a GPU.

const shared = @import("../runtime/testing.zig");

/// As a test's first statement, has it run on this launch instead of on one item. Each argument is a number, or up
/// to three of them, as in `try gpu.testing.shape(2, .{ 8, 4 });`.
pub fn shape(groups: anytype, group_size: anytype) error{TestWantsShape}!void {
    if (!@import("builtin").is_test) @compileError("gpu.testing.shape is only for 'kzig test'");
    if (shared.kzig_test_is_shaped() != 0) return;
    shared.state.groups = triple(groups);
    shared.state.group_size = triple(group_size);
    return error.TestWantsShape;
}

fn triple(sizes: anytype) [3]u32 {
    if (@TypeOf(sizes) == comptime_int or @typeInfo(@TypeOf(sizes)) == .int) return .{ sizes, 1, 1 };
    if (sizes.len > 3) @compileError("a launch has at most 3 dimensions");
    var all: [3]u32 = @splat(1);
    inline for (0..sizes.len) |dimension| all[dimension] = sizes[dimension];
    return all;
}
