//! The sine, cosine and tangent of `f80` and `f128`. `compiler_rt` has the polynomials for small angles, but
//! reduces large ones to fewer digits than these types have.

const Angle = @import("wide_angle.zig").Angle;
const small = @import("compiler_rt/trig.zig");

pub noinline fn sin(x: anytype) @TypeOf(x) {
    const result = sine(@TypeOf(x), .of(x), 0);
    return if (isNegative(x)) -result else result;
}

pub noinline fn cos(x: anytype) @TypeOf(x) {
    return sine(@TypeOf(x), .of(x), 1);
}

pub noinline fn tan(x: anytype) @TypeOf(x) {
    const angle = Angle(@TypeOf(x)).of(x);
    const result = (if (@TypeOf(x) == f80) small.tanx else small.tanq)(angle.head, angle.tail, angle.quarters & 1);
    return if (isNegative(x)) -result else result;
}

/// Of the angle plus some more quarter turns.
noinline fn sine(comptime T: type, angle: Angle(T), more: u2) T {
    const quarters = angle.quarters +% more;
    const result = if (quarters & 1 == 0)
        (if (T == f80) small.sinx else small.sinq)(angle.head, angle.tail, 1)
    else
        (if (T == f80) small.cosx else small.cosq)(angle.head, angle.tail);
    return if (quarters & 2 == 0) result else -result;
}

inline fn isNegative(x: anytype) bool {
    return @as(@Int(.signed, @bitSizeOf(@TypeOf(x))), @bitCast(x)) < 0;
}
