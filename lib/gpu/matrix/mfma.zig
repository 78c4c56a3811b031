//! The matrix cores of AMD's CDNA, from gfx90a on.
//!
//! An instruction gives a sum in the layout of its right factor. With the factors swapped it gives the transpose, which
//! is the layout of a left factor. So a sum can be the next product's left factor, and a lane has a part of one row.

const cpu = @import("builtin").cpu;
const element = @import("element.zig");
const reinterpret = element.reinterpret;
const Layout = @import("Layout.zig");

pub fn layout(role: Layout.Role, element_bits: u32) Layout {
    return .grid(16, 4, role, element_bits);
}

pub fn multiplies(kind: element.Kind) bool {
    return switch (kind) {
        .f16, .bf16, .i8 => true,
        // gfx942 has other formats of 8 bits than OCP's.
        .e4m3, .e5m2 => cpu.has(.amdgcn, .gfx950_insts),
        .u8, .f32, .i32 => false,
    };
}

pub inline fn mulAdd(left: anytype, right: anytype, sum: anytype) @TypeOf(sum) {
    const kind = comptime element.kindOf(@TypeOf(left[0]));
    switch (kind) {
        .f16 => return swapped("f32.16x16x16f16", @Vector(4, f16), left, right, sum),
        .bf16 => return swapped("f32.16x16x16bf16.1k", @Vector(4, u16), left, right, sum),
        .i8 => {
            if (comptime cpu.has(.amdgcn, .gfx940_insts)) return swapped("i32.16x16x32.i8", u64, left, right, sum);
            const half = swapped("i32.16x16x16i8", u32, left[0..4].*, right[0..4].*, sum);
            return swapped("i32.16x16x16i8", u32, left[4..8].*, right[4..8].*, half);
        },
        else => {
            const types = comptime float8Name(element.kindOf(@TypeOf(right[0]))) ++ "." ++ float8Name(kind);
            return swapped("f32.16x16x32." ++ types, u64, left, right, sum);
        },
    }
}

pub fn float8Name(kind: element.Kind) []const u8 {
    return if (kind == .e4m3) "fp8" else "bf8";
}

inline fn swapped(comptime name: []const u8, comptime Factor: type, left: anytype, right: anytype, sum: anytype) @TypeOf(sum) {
    const Sum = @Vector(4, @TypeOf(sum[0]));
    const mfma = @extern(*const fn (Factor, Factor, Sum, u32, u32, u32) callconv(.c) Sum, .{ .name = "llvm.amdgcn.mfma." ++ name });
    // The zeros ask for no broadcast between lanes.
    return mfma(reinterpret(Factor, right), reinterpret(Factor, left), sum, 0, 0, 0);
}
