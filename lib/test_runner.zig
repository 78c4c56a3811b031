//! The root of a test build for a GPU: one kernel, which runs the test that the host picks.

const builtin = @import("builtin");
const shared = @import("runtime/testing.zig");
const status = @import("runtime/status.zig");

export fn kzig_test() callconv(.kernel) void {
    const state = &shared.state;
    const tests = builtin.test_functions;
    if (state.is_shaped == 0) {
        state.test_count = @intCast(tests.len);
        if (state.index >= tests.len) return;
        const name = tests[state.index].name;
        state.name_len = @min(name.len, @sizeOf(@TypeOf(state.name)));
        status.pack(&state.name, name[0..state.name_len]);
    }
    tests[state.index].func() catch |err| {
        const outcome: shared.Outcome = switch (err) {
            error.SkipZigTest => .skipped,
            error.TestWantsShape => .wants_shape,
            else => shared.fail(err),
        };
        @atomicStore(shared.Outcome, &state.outcome, outcome, .monotonic);
    };
}
