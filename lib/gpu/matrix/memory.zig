//! Loads and stores of tiles, with the widest accesses that the pointer's type and the stride allow.

const std = @import("std");
const sm_version = @import("../chip.zig").sm_version;
const reinterpret = @import("element.zig").reinterpret;
const Layout = @import("Layout.zig");
const mma = @import("mma.zig");
const unit = @import("unit.zig");

/// Whether the elements of a row, or those of a column, are neighbours in memory.
pub const Order = enum { row_major, column_major };

/// In bytes.
const widest_access = 16;

/// `layout` is as memory has the tile: with neighbours along a row.
pub inline fn load(comptime T: type, comptime layout: Layout, pointer: anytype, stride: usize) [layout.len()]T {
    const start: Many(T, @TypeOf(pointer)) = @ptrCast(pointer);
    const lane = unit.lane();
    if (comptime suitsLdmatrix(layout, @TypeOf(start))) {
        if (isAligned(T, stride, widest_access)) {
            const per_word = 4 / @sizeOf(T);
            const corner = layout.place(0, lane / 8 * per_word);
            const row = &start[offsetOf(.{ .row = corner.row | lane % 8, .column = corner.column }, stride)];
            return reinterpret([layout.len()]T, mma.loadMatrices(row, layout.column.run() == 1));
        }
    }
    var elements: [layout.len()]T = undefined;
    transfer(.load, layout, &elements, start, stride, lane);
    return elements;
}

pub inline fn store(comptime T: type, comptime layout: Layout, elements: [layout.len()]T, pointer: anytype, stride: usize) void {
    const start: Many(T, @TypeOf(pointer)) = @ptrCast(pointer);
    const lane = unit.lane();
    if (lane < comptime layout.lanes()) transfer(.store, layout, &elements, start, stride, lane);
}

const Direction = enum { load, store };

inline fn transfer(comptime direction: Direction, comptime layout: Layout, elements: anytype, start: anytype, stride: usize, lane: u32) void {
    const T = @TypeOf(start[0]);
    const run: u32 = comptime @max(1, @min(layout.column.run(), @min(attributesOf(@TypeOf(start)).@"align".?, widest_access) / @sizeOf(T)));
    // As a rule the stride is a constant, and one branch remains.
    if (run > 1 and isAligned(T, stride, run * @sizeOf(T))) {
        transferRuns(direction, layout, run, elements, start, stride, lane);
    } else {
        transferRuns(direction, layout, 1, elements, start, stride, lane);
    }
}

inline fn transferRuns(
    comptime direction: Direction,
    comptime layout: Layout,
    comptime run: u32,
    elements: anytype,
    start: anytype,
    stride: usize,
    lane: u32,
) void {
    @setRuntimeSafety(false);
    const T = @TypeOf(start[0]);
    const bytes = run * @sizeOf(T);
    const Run = if (run == 1) T else if (bytes <= 4) @Int(.unsigned, 8 * bytes) else @Vector(bytes / 4, u32);
    const Pointer = comptime pointer: {
        var attributes = attributesOf(@TypeOf(start));
        attributes.@"align" = @min(attributes.@"align".?, bytes);
        break :pointer @Pointer(.one, attributes, Run, null);
    };
    // The lane's share of an address is apart from the element's, which can then be a constant in the instruction.
    const own = start + offsetOf(layout.place(lane, 0), stride);
    for (0..comptime layout.len() / run) |n| {
        const in_memory: Pointer = @ptrCast(@alignCast(own + offsetOf(layout.place(0, n * run), stride)));
        switch (direction) {
            .load => elements[n * run ..][0..run].* = reinterpret([run]T, in_memory.*),
            .store => in_memory.* = reinterpret(Run, elements[n * run ..][0..run].*),
        }
    }
}

inline fn offsetOf(place: Layout.Place, stride: usize) usize {
    return place.row *% stride +% place.column;
}

inline fn isAligned(comptime T: type, stride: usize, comptime bytes: u32) bool {
    return stride % (bytes / @sizeOf(T)) == 0;
}

fn suitsLdmatrix(comptime layout: Layout, comptime Pointer: type) bool {
    const attributes = attributesOf(Pointer);
    if (sm_version < 75 or attributes.@"addrspace" != .shared or attributes.@"volatile") return false;
    const size = @sizeOf(@typeInfo(Pointer).pointer.child);
    return attributes.@"align".? >= widest_access and (size == 2 or (size == 1 and layout.column.run() == 4));
}

fn attributesOf(comptime Pointer: type) std.lang.Type.Pointer.Attributes {
    const pointer = @typeInfo(Pointer).pointer;
    var attributes = pointer.attrs;
    attributes.@"align" = attributes.@"align" orelse @alignOf(pointer.child);
    return attributes;
}

/// A many-item pointer with the attributes of one that points to `T`, or to arrays of it.
fn Many(comptime T: type, comptime Pointer: type) type {
    if (@typeInfo(Pointer) == .pointer and @typeInfo(Pointer).pointer.size != .slice) {
        var Child = @typeInfo(Pointer).pointer.child;
        while (@typeInfo(Child) == .array) Child = @typeInfo(Child).array.child;
        if (Child == T) return @Pointer(.many, attributesOf(Pointer), T, null);
    }
    @compileError("expected a pointer to '" ++ @typeName(T) ++ "', found '" ++ @typeName(Pointer) ++ "'");
}
