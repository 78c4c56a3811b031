//! What the programs of test/runner/random_programs/structured.py call.

/// Stirs every defined bit of a value into a checksum.
pub fn fold(sum: u64, value: anytype) u64 {
    var result = sum;
    switch (@typeInfo(@TypeOf(value))) {
        .bool => result = fold(sum, @intFromBool(value)),
        .int => |int| {
            const bits: @Int(.unsigned, @divCeil(int.bits, 64) * 64) = @as(@Int(.unsigned, int.bits), @bitCast(value));
            inline for (0..@divCeil(int.bits, 64)) |word| {
                result = (result << 7 | result >> 57) +% @as(u64, @truncate(bits >> 64 * word));
            }
        },
        .array => for (value) |element| {
            result = fold(result, element);
        },
        .vector => |vector| inline for (0..vector.len) |lane| {
            result = fold(result, value[lane]);
        },
        .@"struct" => |info| inline for (info.field_names) |name| {
            result = fold(result, @field(value, name));
        },
        .@"union" => switch (value) {
            inline else => |payload, tag| result = fold(sum ^ @backingInt(tag), payload),
        },
        .optional => result = if (value) |payload| fold(sum, payload) else ~sum,
        else => comptime unreachable,
    }
    return result;
}

/// Extends or truncates an integer.
pub inline fn cast(comptime T: type, value: anytype) T {
    const from = @typeInfo(@TypeOf(value)).int;
    const wide: @Int(from.signedness, @max(from.bits, @bitSizeOf(T))) = value;
    return @bitCast(@as(@Int(from.signedness, @bitSizeOf(T)), @truncate(wide)));
}

/// Gives `a` where the division would be illegal.
pub fn divide(comptime op: enum { trunc, floor, ceil, rem, mod }, a: anytype, b: @TypeOf(a)) @TypeOf(a) {
    if (b == 0 or b == -1 or (op == .mod and b < 0)) return a;
    return switch (op) {
        .trunc => @divTrunc(a, b),
        .floor => @divFloor(a, b),
        .ceil => @divCeil(a, b),
        .rem => @rem(a, b),
        .mod => @mod(a, b),
    };
}
