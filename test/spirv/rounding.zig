//! The routines that correct a device's quotients and roots, against the CPU's own instructions. The estimates are as
//! wrong as Vulkan allows, and more.

const std = @import("std");
const Corrected = @import("rounding").Corrected;

var relative_error: f64 = 0;

const Perturbed = struct {
    pub fn reciprocal(x: anytype) @TypeOf(x) {
        return @floatCast((1 + relative_error) / x);
    }

    pub fn reciprocalRoot(x: anytype) @TypeOf(x) {
        return @floatCast((1 + relative_error) / @sqrt(@as(f64, x)));
    }
};

fn expectSame(expected: anytype, found: @TypeOf(expected)) !void {
    if (std.math.isNan(expected)) return std.testing.expect(std.math.isNan(found));
    const Bits = @Int(.unsigned, @bitSizeOf(@TypeOf(expected)));
    try std.testing.expectEqual(@as(Bits, @bitCast(expected)), @as(Bits, @bitCast(found)));
}

fn check(comptime T: type, x: T, y: T) !void {
    const routines = Corrected(T, Perturbed);
    for ([_]f64{ 0, 0x1p-20, -0x1p-20, 0x1p-23 }) |amount| {
        relative_error = amount;
        try expectSame(x / y, routines.div(x, y));
        try expectSame(@sqrt(x), routines.sqrt(x));
    }
}

test "special values and the ends of each range" {
    inline for (.{ f32, f64 }) |T| {
        const math = std.math;
        const epsilon = math.floatEps(T);
        const tiniest = math.floatTrueMin(T);
        const near_one = [_]T{ 1 - epsilon / 2, 1, 1 + epsilon, 2 - epsilon, 2, 3, 4 - 2 * epsilon };
        const small = [_]T{ 0, tiniest, 3 * tiniest, math.floatMin(T) - tiniest, math.floatMin(T) };
        const values = near_one ++ small ++ [_]T{ math.floatMax(T), math.inf(T), math.nan(T) };
        for (values) |x| for (values) |y| {
            try check(T, x, y);
            try check(T, -x, y);
            try check(T, x, -y);
        };
    }
}

test "random bits, exact results, and ties between subnormal numbers" {
    var generator: std.Random.DefaultPrng = .init(1);
    const random = generator.random();
    inline for (.{ f32, f64 }) |T| {
        const Bits = @Int(.unsigned, @bitSizeOf(T));
        for (0..300_000) |_| {
            try check(T, @bitCast(random.int(Bits)), @bitCast(random.int(Bits)));
            try check(T, random.float(T) * 1000, random.float(T));
            const a: T = @floatFromInt(random.int(u12));
            const b: T = @floatFromInt(random.int(u12));
            try check(T, a * b, b);
            try check(T, a * a, b);
            try check(T, @bitCast(@as(Bits, random.int(u20))), @floatFromInt(random.int(u3)));
        }
    }
}
