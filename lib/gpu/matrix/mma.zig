//! NVIDIA's tensor cores, by "Warp Level Matrix Multiply-Accumulate Instructions" in the PTX manual.
//! A tile is four matrices of 8 rows by 16 bytes, and a lane has one word of each.

const sm_version = @import("../chip.zig").sm_version;
const element = @import("element.zig");
const reinterpret = element.reinterpret;
const Layout = @import("Layout.zig");

pub fn layout(role: Layout.Role, element_bits: u32) Layout {
    const per_word = if (role != .sum and element_bits == 8) 4 else 2;
    // The second word of a left factor or a sum is 8 lines on, and that of a right factor is deeper.
    const next_lines = if (role == .right) 2 * per_word else per_word;
    const deeper = if (role == .right) per_word else 2 * per_word;
    const left: Layout = .{
        .row = .{ .by_lane = 0b111, .of_lane = 0b11100, .of_index = next_lines },
        .column = .{ .by_lane = 0b11 * per_word, .of_lane = 0b11, .of_index = deeper | per_word - 1 },
    };
    return if (role == .right) left.transposed() else left;
}

pub fn multiplies(kind: element.Kind) bool {
    return switch (kind) {
        .f16, .i8, .u8 => true,
        .bf16 => sm_version >= 80,
        .e4m3, .e5m2 => sm_version >= 89,
        .f32, .i32 => false,
    };
}

/// An instruction makes 8 columns of the sum.
pub inline fn mulAdd(left: anytype, right: anytype, sum: anytype) @TypeOf(sum) {
    const Left = @TypeOf(left[0]);
    const name = comptime "llvm.nvvm.mma." ++ shapeName(@bitSizeOf(Left)) ++ ".row.col." ++
        typesName(element.kindOf(Left), element.kindOf(@TypeOf(right[0])));
    const Word = if (Left == f16) @Vector(2, f16) else u32;
    const a = reinterpret([4]Word, left);
    const b = reinterpret([2][2]Word, right);
    const product = if (sm_version >= 80) wholeDepth else if (Word == u32) turingBytes else turingHalves;
    return product(name, a, b[0], sum[0..4].*) ++ product(name, a, b[1], sum[4..8].*);
}

fn shapeName(element_bits: u32) []const u8 {
    if (sm_version >= 80) return if (element_bits == 8) "m16n8k32" else "m16n8k16";
    return if (element_bits == 8) "m8n8k16" else "m16n8k8";
}

fn typesName(comptime left: element.Kind, comptime right: element.Kind) []const u8 {
    if (left.isFloat8()) return "f32." ++ @tagName(left) ++ "." ++ @tagName(right) ++ ".f32";
    return switch (left) {
        .f16 => "f32.f32",
        .bf16 => "bf16",
        .i8 => if (right == .i8) "s8" else "s8.u8",
        else => if (right == .u8) "u8" else "u8.s8",
    };
}

fn Four(comptime T: type) type {
    return extern struct { a: T, b: T, c: T, d: T };
}

inline fn wholeDepth(comptime name: []const u8, a: anytype, b: anytype, c: anytype) @TypeOf(c) {
    const Word = @TypeOf(a[0]);
    const Sum = @TypeOf(c[0]);
    const Function = fn (Word, Word, Word, Word, Word, Word, Sum, Sum, Sum, Sum) callconv(.c) Four(Sum);
    const mma = @extern(*const Function, .{ .name = name });
    return reinterpret([4]Sum, mma(a[0], a[1], a[2], a[3], b[0], b[1], c[0], c[1], c[2], c[3]));
}

/// On sm_75 an instruction takes half of the depth.
inline fn turingHalves(comptime name: []const u8, a: [4]@Vector(2, f16), b: [2]@Vector(2, f16), c: [4]f32) [4]f32 {
    const Word = @Vector(2, f16);
    const mma = @extern(*const fn (Word, Word, Word, f32, f32, f32, f32) callconv(.c) Four(f32), .{ .name = name });
    const half = mma(a[0], a[1], b[0], c[0], c[1], c[2], c[3]);
    return reinterpret([4]f32, mma(a[2], a[3], b[1], half.a, half.b, half.c, half.d));
}

/// For bytes it also takes half of the rows.
inline fn turingBytes(comptime name: []const u8, a: [4]u32, b: [2]u32, c: [4]i32) [4]i32 {
    const mma = @extern(*const fn (u32, u32, i32, i32) callconv(.c) extern struct { a: i32, b: i32 }, .{ .name = name });
    const upper = mma(a[0], b[0], c[0], c[1]);
    const lower = mma(a[1], b[0], c[2], c[3]);
    return reinterpret([2]i32, mma(a[2], b[1], upper.a, upper.b)) ++ reinterpret([2]i32, mma(a[3], b[1], lower.a, lower.b));
}

const Row = *addrspace(.shared) const anyopaque;

extern fn @"llvm.nvvm.ldmatrix.sync.aligned.m8n8.x4.b16.p3"(row: Row) Four(u32);
extern fn @"llvm.nvvm.ldmatrix.sync.aligned.m8n8.x4.trans.b16.p3"(row: Row) Four(u32);

/// Each 8 lanes give the rows of one matrix. Transposing takes the elements to be of 16 bits.
pub inline fn loadMatrices(row: Row, comptime transposes: bool) Four(u32) {
    if (transposes) return @"llvm.nvvm.ldmatrix.sync.aligned.m8n8.x4.trans.b16.p3"(row);
    return @"llvm.nvvm.ldmatrix.sync.aligned.m8n8.x4.b16.p3"(row);
}
