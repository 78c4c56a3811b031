//! What `kzig test` shares with the kernel that runs one test. src/cli/gpu_tests.cpp has the host's side.

const status = @import("status.zig");
const position = @import("../gpu/position.zig");

// The back end writes these two, since the host decides which tests a module holds.

/// Runs one of the module's tests, and gives the number of its error, or 0.
pub extern fn kzig_call_test(index: u32) u32;
/// 0 while tests run on one item. One that then asks for a shape runs again, in a module of its own.
pub extern fn kzig_test_is_shaped() u32;

pub const Outcome = enum(u32) { passed, skipped, wants_shape };

const State = extern struct {
    /// The host sets this.
    index: u32 = 0,
    outcome: Outcome = .passed,
    groups: [3]u32 = @splat(0),
    group_size: [3]u32 = @splat(0),
    /// Of test_heap.zig.
    heap_top: u32 = 0,
    live_blocks: u32 = 0,
};

pub var state: State addrspace(.global) = .{};

comptime {
    @export(&state, .{ .name = "kzig_test_state" });
}

/// Where the item's latest error came from.
const origin = if (@import("builtin").target.cpu.arch.isSpirV()) OriginInRegisters else OriginInTable;

const Origin = struct { code: u32 = 0, site: u32 = 0 };

const OriginInRegisters = struct {
    threadlocal var own: Origin = .{};

    inline fn get() Origin {
        return own;
    }

    inline fn set(value: Origin) void {
        own = value;
    }
};

/// For targets that have no variables of an item's own. Items with the same place in different groups share an entry.
const OriginInTable = struct {
    var table: [1024]Origin addrspace(.global) = @splat(.{});

    inline fn own() *addrspace(.global) Origin {
        return &table[position.localIndex() % table.len];
    }

    inline fn get() Origin {
        const entry = own();
        return .{ .code = @atomicLoad(u32, &entry.code, .monotonic), .site = @atomicLoad(u32, &entry.site, .monotonic) };
    }

    inline fn set(value: Origin) void {
        const entry = own();
        @atomicStore(u32, &entry.code, value.code, .monotonic);
        @atomicStore(u32, &entry.site, value.site, .monotonic);
    }
};

/// Sema calls this where a function returns an error by name.
pub fn noteNewError(err: anyerror) void {
    origin.set(.{ .code = @intFromError(err), .site = status.@"kzig.user_site"() });
}

/// And this where a test returns any other error.
pub fn noteError(err: anyerror) void {
    if (origin.get().code != @intFromError(err)) noteNewError(err);
}

/// Reports the error that a test returned as a panic is reported, and stops the item.
pub fn fail(code: u32) noreturn {
    status.stopAt(origin.get().site, status.@"kzig.template"("error.{error}"), code, 0);
}
