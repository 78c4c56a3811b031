//! The root of a test build for a GPU: one kernel, which runs the test that the host picks.

const shared = @import("runtime/testing.zig");

/// `std.testing.FailingAllocator` would otherwise try to walk the stack.
pub const std_options: @import("std").Options = .{ .allow_stack_tracing = false };

export fn kzig_test() callconv(.kernel) void {
    const code = shared.kzig_call_test(shared.state.index);
    if (code == 0) return;
    const outcome: shared.Outcome = switch (code) {
        @intFromError(error.SkipZigTest) => .skipped,
        @intFromError(error.TestWantsShape) => .wants_shape,
        else => shared.fail(code),
    };
    @atomicStore(shared.Outcome, &shared.state.outcome, outcome, .monotonic);
}
