//! The types that a tile can hold.

const small_floats = @import("../small_floats.zig");

pub const Kind = enum {
    f32,
    f16,
    bf16,
    e4m3,
    e5m2,
    i32,
    i8,
    u8,

    pub fn isFloat8(kind: Kind) bool {
        return kind == .e4m3 or kind == .e5m2;
    }

    pub fn isInteger(kind: Kind) bool {
        return kind == .i32 or kind == .i8 or kind == .u8;
    }
};

pub fn kindOf(comptime T: type) Kind {
    return switch (T) {
        f32 => .f32,
        f16 => .f16,
        small_floats.BFloat16 => .bf16,
        small_floats.Float8E4M3 => .e4m3,
        small_floats.Float8E5M2 => .e5m2,
        i32 => .i32,
        i8 => .i8,
        u8 => .u8,
        else => @compileError("a tile cannot hold '" ++ @typeName(T) ++ "'"),
    };
}

/// The type in which values of `T` add up.
pub fn Wide(comptime T: type) type {
    return if (kindOf(T).isInteger()) i32 else f32;
}

pub inline fn widen(value: anytype) Wide(@TypeOf(value)) {
    return if (@typeInfo(@TypeOf(value)) == .@"struct") value.toFloat() else value;
}

/// Rounds to a float, or casts between integers.
pub inline fn convert(comptime T: type, value: anytype) T {
    const From = @TypeOf(value);
    if (From == T) return value;
    if (Wide(T) == i32) {
        if (Wide(From) != i32) @compileError("cannot convert a tile of floats to '" ++ @typeName(T) ++ "'");
        return @intCast(value);
    }
    const float: f32 = if (Wide(From) == i32) @floatFromInt(value) else widen(value);
    return if (@typeInfo(T) == .@"struct") .from(float) else @floatCast(float);
}

/// The same bytes as another type, such as a lane's elements as the registers of an instruction.
pub inline fn reinterpret(comptime T: type, value: anytype) T {
    if (@sizeOf(T) != @sizeOf(@TypeOf(value))) @compileError("the sizes differ");
    // Not a constant, since a vector's bytes cannot be read at compile time.
    var aligned: @TypeOf(value) align(@max(@alignOf(T), @alignOf(@TypeOf(value)))) = value;
    return @as(*const T, @ptrCast(&aligned)).*;
}
