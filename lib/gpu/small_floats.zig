//! The floats of machine learning that Zig lacks. They only store: arithmetic is done in `f32`, which holds each exactly.
//! `from` rounds to the nearest, and a tie to even. A NaN stays a NaN, but may lose its sign and payload.

const sm_version = @import("chip.zig").sm_version;

/// The upper half of an `f32`.
pub const BFloat16 = packed struct(u16) {
    mantissa: u7,
    exponent: u8,
    sign: u1,

    pub fn from(value: f32) BFloat16 {
        if (sm_version >= 80 and !@inComptime()) {
            return @bitCast(asm ("cvt.rn.bf16.f32 %[result], %[value];"
                : [result] "=h" (-> u16),
                : [value] "f" (value),
            ));
        }
        const bits: u32 = @bitCast(value);
        const quiet_nan = bits >> 16 & 0x8000 | 0x7fc0;
        return @bitCast(@as(u16, @truncate(if (bits & ~sign_bit > infinity) quiet_nan else shiftRounding(bits, 16))));
    }

    pub fn toFloat(self: BFloat16) f32 {
        return @bitCast(@as(u32, @as(u16, @bitCast(self))) << 16);
    }
};

/// OCP's E4M3, which reaches 448. It has no infinity, so what rounds to more becomes a NaN.
pub const Float8E4M3 = packed struct(u8) {
    mantissa: u3,
    exponent: u4,
    sign: u1,

    const format: ByteFormat = .{ .name = "e4m3", .mantissa_bits = 3, .bias = 7, .overflow = 0x7f, .nan = 0x7f };

    pub fn from(value: f32) Float8E4M3 {
        return @bitCast(format.encode(value));
    }

    pub fn toFloat(self: Float8E4M3) f32 {
        const bits: u16 = @as(u8, @bitCast(self));
        if (sm_version >= 89 and !@inComptime()) return @"llvm.nvvm.e4m3x2.to.f16x2.rn"(bits)[0];
        // The same fields in an `f16`, whose bias is higher by 8.
        const magnitude = if (bits & 0x7f == format.nan) 0x7e00 else (bits & 0x7f) << 7;
        return @as(f16, @bitCast((bits & 0x80) << 8 | magnitude)) * (1 << 8);
    }
};

/// OCP's E5M2, the upper half of an `f16`. It reaches 57,344, and has infinities.
pub const Float8E5M2 = packed struct(u8) {
    mantissa: u2,
    exponent: u5,
    sign: u1,

    const format: ByteFormat = .{ .name = "e5m2", .mantissa_bits = 2, .bias = 15, .overflow = 0x7c, .nan = 0x7e };

    pub fn from(value: f32) Float8E5M2 {
        return @bitCast(format.encode(value));
    }

    pub fn toFloat(self: Float8E5M2) f32 {
        return @as(f16, @bitCast(@as(u16, @as(u8, @bitCast(self))) << 8));
    }
};

extern fn @"llvm.nvvm.e4m3x2.to.f16x2.rn"(pair: u16) @Vector(2, f16);

// Of `f32`.
const sign_bit: u32 = 1 << 31;
const infinity = 0x7f80_0000;
const wide_mantissa_bits = 23;
const wide_bias = 127;

/// `bits >> count`, rounded to the nearest, and a tie to even. A carry from a mantissa rightly raises the exponent.
inline fn shiftRounding(bits: u32, comptime count: u5) u32 {
    return (bits +% ((1 << count - 1) - 1) +% (bits >> count & 1)) >> count;
}

const ByteFormat = struct {
    /// As PTX spells it.
    name: []const u8,
    mantissa_bits: u5,
    bias: u32,
    /// The code after that of the greatest number.
    overflow: u32,
    nan: u32,

    inline fn encode(comptime format: ByteFormat, value: f32) u8 {
        const bits: u32 = @bitCast(value);
        const magnitude = bits & ~sign_bit;
        const dropped = wide_mantissa_bits - format.mantissa_bits;
        const exponent_offset = (wide_bias - format.bias) << format.mantissa_bits;

        if (sm_version >= 89 and !@inComptime()) {
            // The chip stops at the greatest number, so an overflow is the next code.
            const convert = @extern(*const fn (f32, f32) callconv(.c) u16, .{ .name = "llvm.nvvm.ff.to." ++ format.name ++ "x2.rn" });
            const greatest = format.overflow - 1;
            const least_overflowing = comptime ((greatest + exponent_offset) << dropped) + (1 << dropped - 1) + (~greatest & 1);
            const overflows = @abs(value) >= @as(f32, @bitCast(least_overflowing));
            return @truncate(convert(0, value) +% @intFromBool(overflows));
        }

        const normal = @min(shiftRounding(magnitude, dropped) -% exponent_offset, format.overflow);
        // The last place of `anchor` is worth the least subnormal number, so the addition does the rounding.
        const least_normal = (wide_bias + 1 - format.bias) << wide_mantissa_bits;
        const anchor = least_normal + (@as(u32, dropped) << wide_mantissa_bits);
        const subnormal = @as(u32, @bitCast(@abs(value) + @as(f32, @bitCast(anchor)))) -% anchor;
        const code = if (magnitude > infinity) format.nan else if (magnitude < least_normal) subnormal else normal;
        return @truncate(bits >> 24 & 0x80 | code);
    }
};
