//! What `kzig test` shares with the kernel that runs one test. src/driver/gpu_tests.cpp has the host's side.

const status = @import("status.zig");
const position = @import("../gpu/position.zig");

pub const Outcome = enum(u32) { passed, skipped, wants_shape };

const State = extern struct {
    /// The host sets these two. A test first runs on one item, and again if it asks for a shape.
    index: u32 = 0,
    is_shaped: u32 = 0,

    test_count: u32 = 0,
    outcome: Outcome = .passed,
    groups: [3]u32 = @splat(0),
    group_size: [3]u32 = @splat(0),
    name_len: u32 = 0,
    name: [250]u32 = @splat(0),
};

pub var state: State addrspace(.global) = .{};

comptime {
    @export(&state, .{ .name = "kzig_test_state" });
}

/// Where an item's latest error came from. Items with the same place in different groups share one.
const Origin = struct { code: u32 = 0, site: u32 = 0 };

var origins: [1024]Origin addrspace(.global) = @splat(.{});

fn ownOrigin() *addrspace(.global) Origin {
    return &origins[position.localIndex() % origins.len];
}

/// Sema calls this where a function returns an error by name.
pub fn noteNewError(err: anyerror) void {
    @atomicStore(u32, &ownOrigin().code, @intFromError(err), .monotonic);
    @atomicStore(u32, &ownOrigin().site, status.@"kzig.user_site"(), .monotonic);
}

/// And this where a test returns any other error.
pub fn noteError(err: anyerror) void {
    if (@atomicLoad(u32, &ownOrigin().code, .monotonic) != @intFromError(err)) noteNewError(err);
}

/// Reports the error that a test returned as a panic is reported, and stops the item.
pub fn fail(err: anyerror) noreturn {
    const site = @atomicLoad(u32, &ownOrigin().site, .monotonic);
    status.stopAt(site, status.@"kzig.template"("error.{error}"), @intFromError(err), 0);
}
