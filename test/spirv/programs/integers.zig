//! Integers of odd and great widths, packed types, vectors and `f128`.

const gpu = @import("gpu");

fn fold(value: anytype) u32 {
    const bits = @bitSizeOf(@TypeOf(value));
    const wide: @Int(.unsigned, 32 * @divCeil(bits, 32)) = @as(@Int(.unsigned, bits), @bitCast(value));
    var hash: u32 = 0;
    inline for (0..@divCeil(bits, 32)) |word| hash = hash *% 31 +% @as(u32, @truncate(wide >> 32 * word));
    return hash;
}

fn arithmetic(comptime T: type, words: *const [8]u32) u32 {
    const Bits = @Int(.unsigned, @bitSizeOf(T));
    const all: u256 = @bitCast(words.*);
    const a: T = @bitCast(@as(Bits, @truncate(all)));
    const b: T = @bitCast(@as(Bits, @truncate(all >> 57)) >> @intCast(words[0] % @bitSizeOf(T)) | 2);
    var hash: u32 = @mulWithOverflow(a, b)[1];
    for ([_]T{ a +% b, a *% b, a -| b, a *| b, @divTrunc(a | 1, b), @min(a, b), @bitReverse(a) }) |result| {
        hash = hash *% 33 +% fold(result);
    }
    return hash +% @clz(b) +% @ctz(a) +% @popCount(a);
}

const Fields = packed struct { flag: bool, small: i5, large: u70, rest: u20 };

export fn probe(in: [*]const u32, out: [*]u32) callconv(.kernel) void {
    const i = gpu.globalId(0);
    const words = in[i..][0..8];
    var hash: u32 = 0;
    inline for (.{ u3, i8, i24, u33, i64, u65, i128, u200 }) |T| hash = hash *% 5 +% arithmetic(T, words);

    var fields: Fields = @bitCast(words[0..3].*);
    fields.large +%= @abs(fields.small);
    fields.flag = !fields.flag;

    const bytes: @Vector(16, u8) = @bitCast(words[0..4].*);
    const is_high = bytes > @as(@Vector(16, u8), @splat(127));
    const lanes = @reduce(.Xor, @select(u8, is_high, bytes +| bytes, ~bytes));

    const quad = @as(f128, words[0]) * 1.1 / (@as(f128, words[1]) + 1);
    out[i] = hash ^ fold(fields) ^ fold(is_high) ^ lanes ^ fold(quad) ^ @byteSwap(words[2]);
}
