//! `std.testing.allocator` on a GPU. All items of a test share one stack of blocks, which the host empties for each.

const std = @import("std");
const state = &@import("testing.zig").state;

const Alignment = std.mem.Alignment;

pub const allocator: std.mem.Allocator = .{
    .ptr = &heap,
    .vtable = &.{ .alloc = alloc, .resize = resize, .remap = remap, .free = free },
};

var heap: [1 << 20]u8 align(16) = undefined;

/// Fails if the top is not at `from`. The orders hand the bytes over from the item that had them last.
fn moveTop(from: usize, to: usize) bool {
    return @cmpxchgStrong(u32, &state.heap_top, @intCast(from), @intCast(to), .acq_rel, .monotonic) == null;
}

fn offsetOf(block: []u8) usize {
    return @intFromPtr(block.ptr) - @intFromPtr(&heap);
}

fn alloc(_: *anyopaque, len: usize, alignment: Alignment, _: usize) ?[*]u8 {
    while (true) {
        const top = @atomicLoad(u32, &state.heap_top, .monotonic);
        const start = alignment.forward(@intFromPtr(&heap) + top) - @intFromPtr(&heap);
        if (start +| len > heap.len) return null;
        if (!moveTop(top, start + len)) continue;
        _ = @atomicRmw(u32, &state.live_blocks, .Add, 1, .monotonic);
        return heap[start..].ptr;
    }
}

fn resize(_: *anyopaque, block: []u8, _: Alignment, len: usize, _: usize) bool {
    const start = offsetOf(block);
    if (start +| len > heap.len) return false;
    return moveTop(start + block.len, start + len) or len <= block.len;
}

fn remap(context: *anyopaque, block: []u8, alignment: Alignment, len: usize, caller: usize) ?[*]u8 {
    return if (resize(context, block, alignment, len, caller)) block.ptr else null;
}

/// Only the topmost block is used again.
fn free(_: *anyopaque, block: []u8, _: Alignment, _: usize) void {
    _ = moveTop(offsetOf(block) + block.len, offsetOf(block));
    _ = @atomicRmw(u32, &state.live_blocks, .Sub, 1, .monotonic);
}
