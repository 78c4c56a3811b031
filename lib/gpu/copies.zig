//! Copies from global to shared memory that go on while the item computes. Before sm_80, and on other GPUs, a copy is
//! done at once.

const is_asynchronous = @import("chip.zig").sm_version >= 80;

const Shared = *addrspace(.shared) anyopaque;
const Global = *addrspace(.global) const anyopaque;

extern fn @"llvm.nvvm.cp.async.ca.shared.global.4"(to: Shared, from: Global) void;
extern fn @"llvm.nvvm.cp.async.ca.shared.global.8"(to: Shared, from: Global) void;
extern fn @"llvm.nvvm.cp.async.cg.shared.global.16"(to: Shared, from: Global) void;
extern fn @"llvm.nvvm.cp.async.commit.group"() void;
extern fn @"llvm.nvvm.cp.async.wait.group"(pending: u32) void;

/// Starts `to.* = from.*`. Neither may be written, nor `to` read, until `waitCopies` has seen it end.
pub inline fn copyAsync(to: anytype, from: anytype) void {
    comptime checkPointers(@TypeOf(to), @TypeOf(from));
    const size = @sizeOf(@TypeOf(to.*));
    const piece: u32 = comptime @min(alignmentOf(@TypeOf(to)), alignmentOf(@TypeOf(from)), 1 << @ctz(@as(u32, size | 16)));
    if (!is_asynchronous or piece < 4) {
        to.* = from.*;
        return;
    }
    const copy = switch (piece) {
        4 => @"llvm.nvvm.cp.async.ca.shared.global.4",
        8 => @"llvm.nvvm.cp.async.ca.shared.global.8",
        else => @"llvm.nvvm.cp.async.cg.shared.global.16",
    };
    const to_pieces: [*]addrspace(.shared) [piece]u8 = @ptrCast(to);
    const from_pieces: [*]addrspace(.global) const [piece]u8 = @ptrCast(@addrSpaceCast(from));
    for (0..size / piece) |index| copy(&to_pieces[index], &from_pieces[index]);
}

/// Makes one batch of the copies that this item has started since the last call. A batch may be empty.
pub inline fn commitCopies() void {
    if (is_asynchronous) @"llvm.nvvm.cp.async.commit.group"();
}

/// Waits for all of this item's batches but the newest `pending`. Other items see the data after a barrier.
pub inline fn waitCopies(comptime pending: u32) void {
    if (is_asynchronous) @"llvm.nvvm.cp.async.wait.group"(pending);
}

fn alignmentOf(comptime Pointer: type) usize {
    const pointer = @typeInfo(Pointer).pointer;
    return pointer.attrs.@"align" orelse @alignOf(pointer.child);
}

fn checkPointers(comptime To: type, comptime From: type) void {
    const to = @typeInfo(To);
    if (to != .pointer or to.pointer.size != .one or to.pointer.attrs.@"addrspace" != .shared or to.pointer.attrs.@"const") {
        @compileError("expected a pointer to one variable in shared memory, found '" ++ @typeName(To) ++ "'");
    }
    const from = @typeInfo(From);
    if (from == .pointer and from.pointer.size == .one and from.pointer.child == to.pointer.child) {
        const space = from.pointer.attrs.@"addrspace" orelse .generic;
        if (space == .generic or space == .global) return;
    }
    @compileError("expected a pointer to one '" ++ @typeName(to.pointer.child) ++ "' in global memory, found '" ++ @typeName(From) ++ "'");
}
