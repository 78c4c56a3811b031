//! The root of a test build for a GPU: one kernel, which runs the test that the host picks.

const std = @import("std");
const shared = @import("runtime/testing.zig");

/// `std.testing.FailingAllocator` would otherwise try to walk the stack.
pub const std_options: std.Options = .{ .allow_stack_tracing = false };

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

/// What `std.testing.fuzz` calls. There is no fuzzer on a GPU, so a test gets its corpus, and then no input at all.
pub fn fuzz(
    context: anytype,
    comptime testOne: fn (@TypeOf(context), *std.testing.Smith) anyerror!void,
    options: std.testing.FuzzInputOptions,
) anyerror!void {
    for (0..options.corpus.len + 1) |index| {
        var smith: std.testing.Smith = .{ .in = if (index < options.corpus.len) options.corpus[index] else "" };
        try testOne(context, &smith);
    }
}
