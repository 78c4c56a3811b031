//! `f80` and `f128`, and conversions between floats and integers of more than 64 bits. A GPU has no instructions
//! for these, so they come from Zig's `compiler_rt`. Each function is named after the AIR instruction it stands for.
//! They are not inlined: each is hundreds of instructions, and the maths functions call them hundreds of times.

const comparison = @import("compiler_rt/comparef.zig");
const trigonometry = @import("math/wide_trigonometry.zig");

pub const add = Family(@import("compiler_rt/addf3.zig"), "add").binary;
pub const sub = Family(@import("compiler_rt/addf3.zig"), "sub").binary;
pub const mul = Family(@import("compiler_rt/mulf3.zig"), "mul").binary;
pub const rem = Family(@import("compiler_rt/fmod.zig"), "fmod").binary;
pub const min = Family(@import("compiler_rt/fmin.zig"), "fmin").binary;
pub const max = Family(@import("compiler_rt/fmax.zig"), "fmax").binary;
pub const sqrt = Family(@import("compiler_rt/sqrt.zig"), "sqrt").unary;
pub const sin = trigonometry.sin;
pub const cos = trigonometry.cos;
pub const tan = trigonometry.tan;
pub const exp = Family(@import("compiler_rt/exp.zig"), "exp").unary;
pub const exp2 = Family(@import("compiler_rt/exp2.zig"), "exp2").unary;
pub const log = Family(@import("compiler_rt/log.zig"), "log").unary;
pub const log2 = Family(@import("compiler_rt/log2.zig"), "log2").unary;
pub const log10 = Family(@import("compiler_rt/log10.zig"), "log10").unary;
pub const floor = Family(@import("compiler_rt/floor_ceil.zig"), "floor").unary;
pub const ceil = Family(@import("compiler_rt/floor_ceil.zig"), "ceil").unary;
pub const trunc = Family(@import("compiler_rt/trunc.zig"), "trunc").unary;
pub const round = Family(@import("compiler_rt/round.zig"), "round").unary;

pub const cmp_eq = Comparison(.eq, .eq).holds;
pub const cmp_lt = Comparison(.lt, .lt).holds;
pub const cmp_le = Comparison(.lt, .eq).holds;
pub const cmp_gt = Comparison(.gt, .gt).holds;
pub const cmp_ge = Comparison(.gt, .eq).holds;

pub inline fn cmp_ne(a: anytype, b: @TypeOf(a)) bool {
    return !cmp_eq(a, b);
}

pub inline fn div(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
    const file = if (@TypeOf(a) == f80) @import("compiler_rt/divxf3.zig") else @import("compiler_rt/divtf3.zig");
    return Family(file, "div").binary(a, b);
}

pub noinline fn mul_add(a: anytype, b: @TypeOf(a), c: @TypeOf(a)) @TypeOf(a) {
    return @field(@import("compiler_rt/fma.zig"), "fma_" ++ @typeName(@TypeOf(a)))(a, b, c);
}

pub noinline fn float_cast(comptime To: type, x: anytype) To {
    const From = @TypeOf(x);
    const file = if (@bitSizeOf(To) > @bitSizeOf(From)) @import("compiler_rt/extendf.zig") else @import("compiler_rt/truncf.zig");
    return @field(file, @typeName(To) ++ "_floatCast_" ++ @typeName(From))(x);
}

pub noinline fn int_from_float(comptime To: type, x: anytype) To {
    const file = @import("compiler_rt/int_from_float.zig");
    var result: Carrier(To) = undefined;
    const convert = @field(file, carrierName(To) ++ "_intFromFloat_" ++ @typeName(@TypeOf(x)));
    if (@bitSizeOf(To) > 128) convert(@ptrCast(&result), x) else result = convert(x);
    return @truncate(result);
}

pub noinline fn float_from_int(comptime To: type, x: anytype) To {
    const file = @import("compiler_rt/float_from_int.zig");
    const convert = @field(file, @typeName(To) ++ "_floatFromInt_" ++ carrierName(@TypeOf(x)));
    const wide: Carrier(@TypeOf(x)) = x;
    return convert(if (@bitSizeOf(@TypeOf(x)) > 128) @ptrCast(&wide) else wide);
}

/// The integer type in which `compiler_rt` takes or gives a `T`. Past 128 bits it works on the bytes of that.
fn Carrier(comptime T: type) type {
    const info = @typeInfo(T).int;
    const bits = if (info.bits <= 64) 64 else @min(@divCeil(@as(u32, info.bits), 128) * 128, 65535);
    return @Int(info.signedness, bits);
}

inline fn carrierName(comptime T: type) []const u8 {
    return if (@bitSizeOf(T) > 128) @tagName(@typeInfo(T).int.signedness) else @typeName(Carrier(T));
}

/// `compiler_rt` has one function for each float type, such as `add_f128`.
fn Family(comptime file: type, comptime name: []const u8) type {
    return struct {
        noinline fn unary(x: anytype) @TypeOf(x) {
            return @field(file, name ++ "_" ++ @typeName(@TypeOf(x)))(x);
        }

        noinline fn binary(a: anytype, b: @TypeOf(a)) @TypeOf(a) {
            return @field(file, name ++ "_" ++ @typeName(@TypeOf(a)))(a, b);
        }
    };
}

/// Numbers that are unordered fail every such comparison.
fn Comparison(comptime one: comparison.Order, comptime other: comparison.Order) type {
    return struct {
        noinline fn holds(a: anytype, b: @TypeOf(a)) bool {
            const order = @field(comparison, "cmp_" ++ @typeName(@TypeOf(a)))(a, b) orelse return false;
            return order == one or order == other;
        }
    };
}
