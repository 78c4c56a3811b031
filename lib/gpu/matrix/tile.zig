const ReduceOp = @import("std").lang.ReduceOp;
const element = @import("element.zig");
const Layout = @import("Layout.zig");
const memory = @import("memory.zig");
const shuffled = @import("shuffled.zig");
const unit = @import("unit.zig");

/// A matrix of 16 by 16, or a factor of 8-bit elements with a depth of 32, that is spread over the lanes of a wave.
pub fn Tile(comptime tile_role: Layout.Role, comptime T: type) type {
    _ = element.kindOf(T);
    if (tile_role != .sum and @bitSizeOf(T) == 32) {
        @compileError("a factor must have elements of 8 or 16 bits, found '" ++ @typeName(T) ++ "'");
    }
    return struct {
        /// This lane's share. `place` tells where each one is.
        elements: [len]T,

        const Self = @This();
        const layout = unit.unit.layout(role, @bitSizeOf(T));

        pub const role = tile_role;
        pub const Element = T;
        pub const rows = layout.row.size();
        pub const columns = layout.column.size();
        /// How many elements a lane has.
        pub const len = layout.len();
        /// The first `lanes` lanes have each element once. Any others have copies.
        pub const lanes = layout.lanes();

        /// The `row` and `column` of this lane's element `n`.
        pub inline fn place(n: usize) Layout.Place {
            return layout.place(unit.lane(), n);
        }

        pub inline fn splat(value: T) Self {
            return .{ .elements = @splat(value) };
        }

        /// `pointer` is to the first element. `stride` counts the elements from one row to the next, or from one column
        /// to the next if the order is `.column_major`.
        pub inline fn load(pointer: anytype, stride: usize, comptime order: memory.Order) Self {
            return .{ .elements = memory.load(T, inMemory(order), pointer, stride) };
        }

        pub inline fn store(self: Self, pointer: anytype, stride: usize, comptime order: memory.Order) void {
            memory.store(T, inMemory(order), self.elements, pointer, stride);
        }

        /// The same matrix in another role, or with its elements rounded to another type.
        pub inline fn convert(self: Self, comptime new_role: Layout.Role, comptime New: type) Tile(new_role, New) {
            const Result = Tile(new_role, New);
            if (Result.rows != rows or Result.columns != columns) {
                @compileError("cannot convert between tiles of different shapes; a factor of 8-bit elements has a depth of 32");
            }
            var converted: [len]New = undefined;
            for (&converted, &self.elements) |*new, old| new.* = element.convert(New, old);
            return .{ .elements = shuffled.rearrange(layout, Result.layout, converted) };
        }

        /// A tile in which each element is the combination of its whole row, as `gpu.waveReduce` combines.
        pub inline fn reduceRows(self: Self, comptime op: ReduceOp) Self {
            return shuffled.reduceRows(op, self);
        }

        inline fn inMemory(comptime order: memory.Order) Layout {
            return comptime if (order == .row_major) layout else layout.transposed();
        }
    };
}
