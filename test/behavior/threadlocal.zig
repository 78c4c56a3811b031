//! Thread-local variables.

const std = @import("std");
const builtin = @import("builtin");
const support = @import("support.zig");
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

/// NVIDIA and AMD have no global variables that are private to an item.
const supported = !support.is_gpu or support.is_spirv;

threadlocal var counter: u32 = 7;

fn countInThread(seen: *u32) void {
    counter += 100;
    seen.* = counter;
}

test "a thread-local variable starts with its initial value" {
    if (!supported) return error.SkipZigTest;
    const data = struct {
        threadlocal var row: [3]u16 = .{ 1, 2, 3 };
        threadlocal var zero: u64 = 0;
    };
    try expectItems(data.row, .{ 1, 2, 3 });
    try expect(data.zero == 0);
}

test "a thread-local variable has one address within a thread" {
    if (!supported) return error.SkipZigTest;
    const data = struct {
        threadlocal var n: u8 = 0;
        fn address() *u8 {
            return &n;
        }
    };
    data.address().* = 5;
    try expect(data.n == 5 and data.address() == &data.n);
}

test "a thread-local variable has the alignment it asks for" {
    if (!supported) return error.SkipZigTest;
    const data = struct {
        threadlocal var line: u8 align(64) = 1;
    };
    try expect(rt(usize, @intFromPtr(&data.line)) % 64 == 0);
}

test "a thread-local variable can start as a pointer to a global" {
    if (!supported) return error.SkipZigTest;
    const data = struct {
        const shared: u8 = 3;
        threadlocal var ptr: *const u8 = &shared;
    };
    try expect(data.ptr.* == 3);
}

test "each thread has its own copy" {
    if (builtin.single_threaded or builtin.target.os.tag != .linux) return error.SkipZigTest;
    counter = 1;
    var seen: u32 = 0;
    const thread = try std.Thread.spawn(.{}, countInThread, .{&seen});
    thread.join();
    try expect(seen == 107 and counter == 1);
}
