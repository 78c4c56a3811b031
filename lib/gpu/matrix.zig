//! Small matrices that a wave holds in its registers, and their products on the chip's matrix unit.
//! All lanes of a whole wave must call each function together, with the same pointers and strides.

const element = @import("matrix/element.zig");
const shuffled = @import("matrix/shuffled.zig");
const unit = @import("matrix/unit.zig").unit;

pub const Role = @import("matrix/Layout.zig").Role;
pub const Order = @import("matrix/memory.zig").Order;
pub const Tile = @import("matrix/tile.zig").Tile;

/// Whether the chip has an instruction that multiplies tiles of `T`.
pub inline fn isNative(comptime T: type) bool {
    return comptime unit.multiplies(element.kindOf(T));
}

/// `left * right + sum`. Floats add up in `f32`, in no fixed order, and bytes in an `i32` that wraps.
pub inline fn mulAdd(left: anytype, right: anytype, sum: anytype) @TypeOf(sum) {
    const Left = @TypeOf(left).Element;
    const Right = @TypeOf(right).Element;
    comptime checkOperands(@TypeOf(left), @TypeOf(right), @TypeOf(sum));
    if (isNative(Left) and isNative(Right)) return .{ .elements = unit.mulAdd(left.elements, right.elements, sum.elements) };
    if (comptime element.kindOf(Left).isFloat8() and isNative(f16)) {
        return mulAdd(widenedHalf(left, 1), widenedHalf(right, 1), mulAdd(widenedHalf(left, 0), widenedHalf(right, 0), sum));
    }
    return shuffled.mulAdd(left, right, sum);
}

/// One half of the depth of a factor of fp8, as `f16`. Each element stays in its lane, which puts the depth in another
/// order. That is the same for both factors, so their product does not change.
inline fn widenedHalf(factor: anytype, comptime half: u1) Tile(@TypeOf(factor).role, f16) {
    const role = @TypeOf(factor).role;
    const narrow = comptime unit.layout(role, 8);
    const wide = comptime unit.layout(role, 16);
    var result: Tile(role, f16) = undefined;
    inline for (&result.elements, 0..) |*value, n| {
        const line = comptime narrow.lines(role).element(wide.lines(role).ordinal(n));
        const step = comptime narrow.depth(role).element(wide.depth(role).ordinal(n) + half * wide.depth(role).perLane());
        value.* = element.convert(f16, factor.elements[line | step]);
    }
    return result;
}

fn checkOperands(comptime Left: type, comptime Right: type, comptime Sum: type) void {
    if (Left.role != .left or Right.role != .right or Sum.role != .sum) {
        @compileError("expected tiles with the roles .left, .right and .sum, found ." ++
            @tagName(Left.role) ++ ", ." ++ @tagName(Right.role) ++ " and ." ++ @tagName(Sum.role));
    }
    const left = element.kindOf(Left.Element);
    const right = element.kindOf(Right.Element);
    if (left != right and !(left.isFloat8() and right.isFloat8()) and !(left.isInteger() and right.isInteger())) {
        @compileError("cannot multiply tiles of '" ++ @typeName(Left.Element) ++ "' and '" ++ @typeName(Right.Element) ++ "'");
    }
    const Wide = element.Wide(Left.Element);
    if (Sum.Element != Wide) {
        @compileError("products of '" ++ @typeName(Left.Element) ++ "' need a sum of '" ++ @typeName(Wide) ++
            "', found '" ++ @typeName(Sum.Element) ++ "'");
    }
}
