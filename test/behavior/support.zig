//! Helpers shared by every topic. They need no allocator, operating system or output, so they work on any target.

const builtin = @import("builtin");

pub const is_spirv = builtin.target.cpu.arch.isSpirV();
pub const is_gpu = is_spirv or builtin.target.cpu.arch.isNvptx() or builtin.target.cpu.arch == .amdgcn;
pub const is_little_endian = builtin.target.cpu.arch.endian() == .little;

/// Returns `value` in a way that neither semantic analysis nor the optimiser can see through.
/// Inside a comptime call it is the identity, so one check serves both phases.
pub fn rt(comptime T: type, value: T) T {
    if (@inComptime()) return value;
    var slot = value;
    const hidden: *volatile T = &slot;
    return hidden.*;
}

/// Calls `Check.run` at run time, then at comptime.
pub fn both(comptime Check: type) !void {
    @setEvalBranchQuota(100_000);
    try Check.run();
    try comptime Check.run();
}

pub fn expect(ok: bool) error{TestUnexpectedResult}!void {
    if (!ok) return error.TestUnexpectedResult;
}

/// Compares an array, vector, slice or array pointer with a tuple, array or string, item by item.
pub fn expectItems(actual: anytype, comptime expected: anytype) !void {
    const len = switch (@typeInfo(@TypeOf(actual))) {
        .vector => |vector| vector.len,
        else => actual.len,
    };
    try expect(len == expected.len);
    inline for (expected, 0..) |item, i| try expect(actual[i] == item);
}

/// Checks that the error union `actual` holds the error `expected`.
pub fn expectError(expected: anyerror, actual: anytype) !void {
    if (actual) |_| return error.TestExpectedError else |err| try expect(err == expected);
}

/// Records the order in which things happen, one character for each event.
pub const Trace = struct {
    events: [24]u8 = undefined,
    len: usize = 0,

    pub fn add(trace: *Trace, event: u8) void {
        trace.events[trace.len] = event;
        trace.len += 1;
    }

    /// Records `event` and returns `value`, to observe when an operand is evaluated.
    pub fn pass(trace: *Trace, event: u8, comptime T: type, value: T) T {
        trace.add(event);
        return value;
    }

    pub fn expectOrder(trace: *const Trace, comptime expected: []const u8) !void {
        try expectItems(trace.events[0..trace.len], expected);
    }
};
