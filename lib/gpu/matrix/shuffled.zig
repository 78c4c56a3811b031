//! The work on tiles that goes between lanes, for any layout. The loops are plain ones, so that the optimiser unrolls
//! those of a wide wave, and the code for four lanes stays small.

const std = @import("std");
const platform = @import("../platform.zig").platform;
const combine = @import("../reduction.zig").combine;
const wave = @import("../wave.zig");
const element = @import("element.zig");
const Layout = @import("Layout.zig");
const unit = @import("unit.zig");

fn layoutOf(comptime Tile: type) Layout {
    return unit.unit.layout(Tile.role, @bitSizeOf(Tile.Element));
}

/// The depth is spread over a few lanes. From each in turn, a lane fetches the rows and columns of its part of the sum.
pub inline fn mulAdd(left: anytype, right: anytype, sum: anytype) @TypeOf(sum) {
    const rows, const columns = comptime .{ layoutOf(@TypeOf(sum)).row, layoutOf(@TypeOf(sum)).column };
    const depth = comptime layoutOf(@TypeOf(left)).column;
    const Line = [depth.perLane()]@TypeOf(sum).Element;

    var result = sum;
    for (0..comptime depth.size() / depth.perLane()) |part| {
        var of_columns: [columns.perLane()]Line = undefined;
        for (&of_columns, 0..) |*line, j| line.* = fetchLine(Line, right, columns, j, part);
        for (0..comptime rows.perLane()) |i| {
            const of_row = fetchLine(Line, left, rows, i, part);
            for (&of_columns, 0..) |*of_column, j| {
                const total = &result.elements[rows.element(i) | columns.element(j)];
                for (&of_row, of_column) |a, b| total.* = addProduct(a, b, total.*);
            }
        }
    }
    return result;
}

/// One part of the depth of a factor, at this lane's `nth` coordinate along an axis of the sum.
inline fn fetchLine(comptime Line: type, factor: anytype, comptime of_sum: Layout.Axis, nth: usize, part: usize) Line {
    const Factor = @TypeOf(factor);
    const lines = comptime layoutOf(Factor).lines(Factor.role);
    const depth = comptime layoutOf(Factor).depth(Factor.role);
    // Every lane wants the same index of its source, so a lane knows what to offer.
    comptime std.debug.assert(of_sum.by_lane & ~lines.by_lane == 0);
    const index = lines.indexAt(of_sum.coordinate(0, of_sum.element(nth)));
    const source = lines.laneAt(of_sum.coordinate(wave.laneId(), of_sum.element(nth))) | depth.nthLane(part);

    var offered: [depth.perLane()]Factor.Element = undefined;
    for (&offered, 0..) |*value, k| value.* = factor.elements[index | depth.element(k)];
    var line: Line = undefined;
    for (&line, wave.shuffle(offered, source)) |*wide, value| wide.* = element.widen(value);
    return line;
}

/// Within the range of `f32` a product of two elements is exact, so fusing only saves time, where it is an instruction.
inline fn addProduct(a: anytype, b: @TypeOf(a), sum: @TypeOf(a)) @TypeOf(a) {
    if (@TypeOf(a) == i32) return a *% b +% sum;
    return if (platform == .cuda or platform == .hip) @mulAdd(f32, a, b, sum) else a * b + sum;
}

/// Moves a lane's elements from one layout to another of the same shape.
pub inline fn rearrange(comptime from: Layout, comptime to: Layout, elements: anytype) [to.len()]@TypeOf(elements[0]) {
    if (comptime std.meta.eql(from, to)) return elements;
    const lane = unit.lane();
    // The bits in which lanes differ about the index that they want. Each choice of them takes a shuffle.
    const disputed = comptime from.indexAt(to.place(to.lanes() - 1, 0));
    const choices: Layout.Axis = .{ .by_lane = 0, .of_lane = 0, .of_index = disputed };

    var result: [to.len()]@TypeOf(elements[0]) = undefined;
    for (&result, 0..) |*value, n| {
        const wanted = to.place(lane, n);
        for (0..comptime choices.perLane()) |choice| {
            const index = from.indexAt(to.place(0, n)) | choices.element(choice);
            const offered = wave.shuffle(elements[index], from.laneAt(wanted));
            if (choice == 0 or index == from.indexAt(wanted)) value.* = offered;
        }
    }
    return result;
}

/// Puts the combination of each row in all of its elements.
pub inline fn reduceRows(comptime op: std.lang.ReduceOp, tile: anytype) @TypeOf(tile) {
    const rows, const columns = comptime .{ layoutOf(@TypeOf(tile)).row, layoutOf(@TypeOf(tile)).column };
    var result: @TypeOf(tile) = undefined;
    for (0..comptime rows.perLane()) |i| {
        var total = element.widen(tile.elements[rows.element(i)]);
        for (1..comptime columns.perLane()) |j| {
            total = combine(op, total, element.widen(tile.elements[rows.element(i) | columns.element(j)]));
        }
        inline for (0..@popCount(columns.of_lane)) |bit| {
            total = combine(op, total, wave.shuffleXor(total, comptime columns.nthLane(1 << bit)));
        }
        for (0..comptime columns.perLane()) |j| {
            result.elements[rows.element(i) | columns.element(j)] = element.convert(@TypeOf(tile).Element, total);
        }
    }
    return result;
}
