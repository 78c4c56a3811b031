//! The matrix instructions of AMD's gfx11, and of gfx12 in waves of 32. The factors are swapped, as in mfma.zig.

const std = @import("std");
const wave_size = @import("../chip.zig").wave_size.?;
const element = @import("element.zig");
const reinterpret = element.reinterpret;
const float8Name = @import("mfma.zig").float8Name;
const Layout = @import("Layout.zig");

const is_gfx12 = @import("builtin").cpu.has(.amdgcn, .gfx12_insts);

pub fn layout(role: Layout.Role, element_bits: u32) Layout {
    if (is_gfx12) return .grid(16, 2, role, element_bits);
    // On gfx11 every 16 lanes have a copy of both factors, and the columns of the sum go to those in turns.
    var result: Layout = .grid(16, if (role == .sum) wave_size / 16 else 1, role, element_bits);
    if (role == .sum) result.column.by_lane = wave_size / 16 - 1;
    return result;
}

pub fn multiplies(kind: element.Kind) bool {
    return switch (kind) {
        .f16, .bf16, .i8, .u8 => true,
        .e4m3, .e5m2 => is_gfx12,
        .f32, .i32 => false,
    };
}

pub inline fn mulAdd(left: anytype, right: anytype, sum: anytype) @TypeOf(sum) {
    if (@sizeOf(@TypeOf(left[0])) == 2) return depth16(left, right, sum);
    const half = left.len / 2;
    return depth16(left[half..].*, right[half..].*, depth16(left[0..half].*, right[0..half].*, sum));
}

inline fn depth16(left: anytype, right: anytype, sum: anytype) @TypeOf(sum) {
    const left_kind = comptime element.kindOf(@TypeOf(left[0]));
    const right_kind = comptime element.kindOf(@TypeOf(right[0]));
    const Sum = @Vector(sum.len, @TypeOf(sum[0]));
    const Factor, const types = comptime switch (left_kind) {
        .f16 => .{ @Vector(left.len, f16), "f32.16x16x16.f16" },
        .bf16 => .{ @Vector(left.len, i16), "f32.16x16x16.bf16" },
        .i8, .u8 => .{ @Vector(left.len / 4, i32), "i32.16x16x16.iu8" },
        else => .{ @Vector(left.len / 4, i32), "f32.16x16x16." ++ float8Name(right_kind) ++ "." ++ float8Name(left_kind) },
    };
    const name = comptime "llvm.amdgcn.wmma." ++ types ++ overloadName(Sum) ++ overloadName(Factor);
    const first = reinterpret(Factor, right);
    const second = reinterpret(Factor, left);
    if (comptime left_kind.isInteger()) {
        // Each factor follows whether it is signed, and the last argument would clamp the sum.
        const wmma = @extern(*const fn (bool, Factor, bool, Factor, Sum, bool) callconv(.c) Sum, .{ .name = name });
        return wmma(right_kind == .i8, first, left_kind == .i8, second, sum, false);
    }
    return @extern(*const fn (Factor, Factor, Sum) callconv(.c) Sum, .{ .name = name })(first, second, sum);
}

/// Such as `.v8f32`.
fn overloadName(comptime Vector: type) []const u8 {
    const vector = @typeInfo(Vector).vector;
    return std.fmt.comptimePrint(".v{d}{s}", .{ vector.len, @typeName(vector.child) });
}
