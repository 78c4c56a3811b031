//! Tiles and asynchronous copies, against formulas. The first wave does the work, since the last may be partial.

const std = @import("std");
const gpu = @import("gpu");
const check = @import("check.zig");
const expect = check.expect;

const Order = gpu.matrix.Order;
const Tile = gpu.matrix.Tile;

/// Room for a factor with a stride of up to 48 bytes, or a sum with one of up to 20 elements.
var memory: [2][32 * 48]u8 align(16) addrspace(.shared) = undefined;

fn shared(comptime T: type, index: u32) [*]align(16) addrspace(.shared) T {
    return @ptrCast(@alignCast(&memory[index]));
}

/// From -8 to 8, which every float holds. No two rows or columns are alike.
fn small(seed: u32, row: usize, column: usize) i32 {
    return @as(i32, @intCast(std.hash.int(@as(u32, @intCast(seed << 10 | row << 5 | column))) % 17)) - 8;
}

/// Bytes get their whole range, so that a wrong sign shows.
fn valueAt(comptime T: type, seed: u32, row: usize, column: usize) i32 {
    const value = small(seed, row, column);
    return if (T == u8) value * 15 + 128 else if (T == i8) value * 15 else value;
}

fn encode(comptime T: type, value: i32) T {
    return switch (@typeInfo(T)) {
        .int => @intCast(value),
        .float => @floatFromInt(value),
        else => .from(@floatFromInt(value)),
    };
}

fn offsetOf(order: Order, stride: usize, row: usize, column: usize) usize {
    return if (order == .row_major) row * stride + column else column * stride + row;
}

/// Writes the elements of a tile `T` to one half of `memory`.
fn prepare(comptime T: type, half: u32, order: Order, stride: usize) void {
    var index = gpu.localIndex();
    while (index < T.rows * T.columns) : (index += @workGroupSize(0) * @workGroupSize(1) * @workGroupSize(2)) {
        const row, const column = .{ index / T.columns, index % T.columns };
        shared(T.Element, half)[offsetOf(order, stride, row, column)] = encode(T.Element, valueAt(T.Element, half, row, column));
    }
}

/// A tile whose elements are `small`.
fn made(comptime T: type, seed: u32) T {
    var tile: T = undefined;
    for (&tile.elements, 0..) |*value, n| value.* = encode(T.Element, small(seed, T.place(n).row, T.place(n).column));
    return tile;
}

fn product(comptime L: type, comptime R: type, comptime orders: [2]Order, stride: usize) void {
    const Left, const Right = .{ Tile(.left, L), Tile(.right, R) };
    const Sum = Tile(.sum, if (@typeInfo(L) == .int) i32 else f32);
    prepare(Left, 0, orders[0], stride);
    prepare(Right, 1, orders[1], stride);
    gpu.barrier();
    if (gpu.waveId() == 0) {
        const left: Left = .load(shared(L, 0), stride, orders[0]);
        const right: Right = .load(shared(R, 1), stride, orders[1]);
        const sum = gpu.matrix.mulAdd(left, right, made(Sum, 2));
        for (&sum.elements, 0..) |value, n| {
            const at = Sum.place(n);
            var expected = small(2, at.row, at.column);
            for (0..Left.columns) |k| expected += valueAt(L, 0, at.row, k) * valueAt(R, 1, k, at.column);
            expect(value == encode(Sum.Element, expected), @typeName(L) ++ " times " ++ @typeName(R));
        }
    }
    gpu.barrier();
}

fn store(comptime T: type, comptime order: Order, stride: usize) void {
    const start = shared(T.Element, 0);
    if (gpu.waveId() == 0) made(T, 3).store(start, stride, order);
    gpu.barrier();
    for (0..T.rows) |row| {
        const column = (gpu.localIndex() + row) % T.columns;
        expect(start[offsetOf(order, stride, row, column)] == encode(T.Element, small(3, row, column)), "store");
    }
    gpu.barrier();
}

fn conversion(comptime From: type, comptime To: type) void {
    const converted = made(From, 4).convert(To.role, To.Element);
    for (&converted.elements, &made(To, 4).elements) |value, expected| expect(value == expected, "convert");
}

fn reduction(comptime T: type, comptime op: std.lang.ReduceOp) void {
    for (&made(T, 5).reduceRows(op).elements, 0..) |value, n| {
        var expected = small(5, T.place(n).row, 0);
        for (1..T.columns) |column| {
            const next = small(5, T.place(n).row, column);
            expected = if (op == .Add) expected + next else @min(expected, next);
        }
        expect(value == encode(T.Element, expected), "reduceRows");
    }
}

var source: [4][4]u32 align(16) = .{ .{ 1, 2, 3, 4 }, .{ 5, 6, 7, 8 }, .{ 9, 10, 11, 12 }, .{ 13, 14, 15, 16 } };
var copied: [4][4]u32 align(16) addrspace(.shared) = undefined;

/// In pieces of 16, 8, 4 and 2 bytes.
fn copies() void {
    if (gpu.localIndex() == 0) {
        gpu.copyAsync(&copied[0], &source[3]);
        gpu.commitCopies();
        inline for (.{ [2]u64, [4]u32, [8]u16 }, 1..) |T, row| {
            gpu.copyAsync(@as(*addrspace(.shared) T, @ptrCast(&copied[row])), @as(*const T, @ptrCast(&source[3 - row])));
        }
        gpu.commitCopies();
        gpu.waitCopies(1);
        expect(copied[0][3] == 16, "the first batch");
        gpu.waitCopies(0);
    }
    gpu.barrier();
    for (0..16) |n| expect(copied[n / 4][n % 4] == 13 - n / 4 * 4 + n % 4, "copyAsync");
}

export fn run(one: u32, passed: *u32) callconv(.kernel) void {
    expect(gpu.waveSize() == gpu.wave_size orelse gpu.waveSize(), "wave_size");
    product(f16, f16, .{ .row_major, .row_major }, 24);
    product(f16, f16, .{ .column_major, .column_major }, 24 * one);
    product(gpu.BFloat16, gpu.BFloat16, .{ .row_major, .column_major }, 17 * one);
    product(gpu.Float8E4M3, gpu.Float8E5M2, .{ .row_major, .column_major }, 48);
    product(i8, i8, .{ .column_major, .row_major }, 32);
    product(u8, i8, .{ .row_major, .column_major }, 36);
    store(Tile(.sum, f32), .row_major, 20);
    store(Tile(.left, i8), .column_major, 16);
    store(Tile(.right, f16), .column_major, 19 * one);
    if (gpu.waveId() == 0) {
        const known = gpu.matrix.mulAdd(Tile(.left, f16).splat(2), Tile(.right, f16).splat(3), Tile(.sum, f32).splat(1));
        expect(known.elements[one] == 97, "tiles that are known at compile time");
        conversion(Tile(.sum, f32), Tile(.left, gpu.BFloat16));
        conversion(Tile(.left, f16), Tile(.right, f16));
        conversion(Tile(.right, f16), Tile(.sum, f32));
        conversion(Tile(.sum, i32), Tile(.sum, gpu.Float8E4M3));
        reduction(Tile(.sum, f32), .Add);
        reduction(Tile(.right, i8), .Min);
    }
    copies();
    check.finish(passed);
}
