//! Which lane holds which element of a tile. On every chip, each bit of an element's row or column is either a bit of
//! the lane's number or a bit of the element's index in that lane. Lanes that differ only in unused bits hold copies.

const Layout = @This();

row: Axis,
column: Axis,

/// A tile's part in `left * right + sum`.
pub const Role = enum { left, right, sum };

pub const Place = struct { row: u32, column: u32 };

/// The rows and columns of a sum.
pub const side = 16;

/// The columns of a left factor and the rows of a right one.
pub fn depthOf(element_bits: u32) u32 {
    return if (element_bits == 8) 32 else 16;
}

/// Three masks that say where the bits of a coordinate come from. They keep their order.
pub const Axis = struct {
    /// The bits of the coordinate that the lane gives. The index gives the others.
    by_lane: u32,
    /// Where those are in the lane's number.
    of_lane: u32,
    /// Where the others are in the index.
    of_index: u32,

    pub fn size(comptime axis: Axis) u32 {
        return axis.perLane() << @popCount(axis.by_lane);
    }

    /// How many coordinates one lane has.
    pub fn perLane(comptime axis: Axis) u32 {
        return 1 << @popCount(axis.of_index);
    }

    /// How many consecutive coordinates are also consecutive in a lane.
    pub fn run(comptime axis: Axis) u32 {
        return 1 << @min(@ctz(axis.by_lane), @ctz(~axis.of_index));
    }

    pub inline fn coordinate(comptime axis: Axis, lane: u32, index: usize) u32 {
        return move(lane, axis.of_lane, axis.by_lane) | move(index, axis.of_index, ~axis.by_lane);
    }

    /// This axis's bits of the number of a lane that holds the coordinate.
    pub inline fn laneAt(comptime axis: Axis, at: u32) u32 {
        return move(at, axis.by_lane, axis.of_lane);
    }

    /// This axis's bits of the index at which that lane holds it.
    pub inline fn indexAt(comptime axis: Axis, at: u32) u32 {
        return move(at, ~axis.by_lane, axis.of_index);
    }

    /// This axis's bits of the index of a lane's `nth` coordinate.
    pub inline fn element(comptime axis: Axis, nth: usize) u32 {
        return move(nth, all_bits, axis.of_index);
    }

    /// The inverse of `element`.
    pub inline fn ordinal(comptime axis: Axis, index: usize) u32 {
        return move(index, axis.of_index, all_bits);
    }

    /// This axis's bits of the number of the `nth` lane along it.
    pub inline fn nthLane(comptime axis: Axis, nth: usize) u32 {
        return move(nth, all_bits, axis.of_lane);
    }
};

/// `row_lanes` by `column_lanes` lanes, numbered down the columns, each with one block of the tile.
pub fn blocks(row_lanes: u32, column_lanes: u32, columns: u32) Layout {
    const block_rows = side / row_lanes;
    const block_columns = columns / column_lanes;
    return .{
        .row = .{ .by_lane = side - block_rows, .of_lane = row_lanes - 1, .of_index = (block_rows - 1) * block_columns },
        .column = .{ .by_lane = columns - block_columns, .of_lane = (column_lanes - 1) * row_lanes, .of_index = block_columns - 1 },
    };
}

/// The layouts in which a sum is like a left factor, and a right factor is its transpose.
pub fn grid(row_lanes: u32, column_lanes: u32, role: Role, element_bits: u32) Layout {
    const left = blocks(row_lanes, column_lanes, if (role == .sum) side else depthOf(element_bits));
    return if (role == .right) left.transposed() else left;
}

pub fn transposed(layout: Layout) Layout {
    return .{ .row = layout.column, .column = layout.row };
}

/// The axis of a factor that it shares with the sum.
pub fn lines(layout: Layout, role: Role) Axis {
    return if (role == .left) layout.row else layout.column;
}

/// The axis of a factor that a product sums over.
pub fn depth(layout: Layout, role: Role) Axis {
    return if (role == .left) layout.column else layout.row;
}

/// How many elements a lane has.
pub fn len(comptime layout: Layout) u32 {
    return layout.row.perLane() * layout.column.perLane();
}

/// How many lanes hold one copy of the tile. They are the first of the wave.
pub fn lanes(layout: Layout) u32 {
    return (layout.row.of_lane | layout.column.of_lane) + 1;
}

pub inline fn place(comptime layout: Layout, lane: u32, index: usize) Place {
    return .{ .row = layout.row.coordinate(lane, index), .column = layout.column.coordinate(lane, index) };
}

/// The first lane that holds the element.
pub inline fn laneAt(comptime layout: Layout, at: Place) u32 {
    return layout.row.laneAt(at.row) | layout.column.laneAt(at.column);
}

pub inline fn indexAt(comptime layout: Layout, at: Place) u32 {
    return layout.row.indexAt(at.row) | layout.column.indexAt(at.column);
}

const all_bits = ~@as(u32, 0);

/// Takes the bits of `value` under the mask `from`, and puts them under `to`, for as long as both masks last.
inline fn move(value: usize, comptime from: u32, comptime to: u32) u32 {
    if (from == 0 or to == 0) return 0;
    @setEvalBranchQuota(100_000);
    const source: comptime_int = @ctz(from);
    const target: comptime_int = @ctz(to);
    const run = (1 << @min(@ctz(~(from >> source)), @ctz(~(to >> target)))) - 1;
    const moved = (@as(u32, @truncate(value)) >> source & run) << target;
    return moved | move(value, from - (run << source), to - (run << target));
}
