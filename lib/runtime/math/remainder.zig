const Format = @import("format.zig").Format;

/// Exact, by long division of the significands.
pub fn rem(x: anytype, y: @TypeOf(x)) @TypeOf(x) {
    @setRuntimeSafety(false);
    const T = @TypeOf(x);
    const F = Format(T);
    if (!(@abs(x) < F.infinity and @abs(y) > 0)) return F.nan;
    if (@abs(x) < @abs(y)) return x;

    const dividend = F.unpack(x);
    const divisor = F.unpack(y);
    var remainder = dividend.significand;
    var places: u32 = @intCast(dividend.exponent - divisor.exponent);
    while (true) {
        const step = @min(places, F.width - F.precision);
        remainder = (remainder << step) % divisor.significand;
        places -= step;
        if (places == 0) break;
    }
    return F.flipSign(F.scale(@floatFromInt(remainder), divisor.exponent), F.bitsOf(x));
}
