//! Kernels with each kind of parameter, and exported globals.

const gpu = @import("gpu");

export fn saxpy(a: f32, x: []const f32, y: []f32) callconv(gpu.kernel(.{ 4, 1, 1 })) void {
    const i = gpu.globalId(0);
    if (i < y.len) y[i] = a * x[i] + y[i];
}

export fn counts(out: *[3]u32) callconv(gpu.kernel(.{ 2, 3, 1 })) void {
    if (gpu.globalId(0) + gpu.globalId(1) + gpu.globalId(2) != 0) return;
    out.* = .{ gpu.workGroupCount(0), gpu.workGroupCount(1), gpu.workGroupCount(2) };
}

const Mode = enum(u8) { off, slow = 5, fast };
const Open = enum(i16) { none = -1, _ };
const Flags = packed struct(u16) { is_on: bool, level: i4, mode: Mode, rest: u3 };
const Bits = extern union { whole: u32, half: u16 };
const Body = extern struct { id: u8, place: [2]f32, mass: f64, flags: Flags, bits: Bits };

export fn integers(a: bool, b: i8, c: u16, d: i32, e: u64, f: i128, g: Mode, h: Open, i: Flags, out: *[10]i64) callconv(.kernel) void {
    const words: [2]i64 = @bitCast(f);
    const flags: u16 = @bitCast(i);
    out.* = .{ @intFromBool(a), b, c, d, @bitCast(e), words[0], words[1], @backingInt(g), @backingInt(h), flags };
}

export fn floats(a: f16, b: f32, c: f64, d: f80, e: f128, out: *[5]u128) callconv(.kernel) void {
    out.* = .{ @as(u16, @bitCast(a)), @as(u32, @bitCast(b)), @as(u64, @bitCast(c)), @as(u80, @bitCast(d)), @bitCast(e) };
}

export fn append(body: Body, shift: @Vector(2, f32), bodies: []Body) callconv(.kernel) void {
    bodies[0].id += 1;
    bodies[1] = body;
    bodies[1].place = shift + body.place;
}

export fn lengths(maybe: ?[*]const u32, _: u32, text: [:0]const u8, _: *u32, spare: ?*u32, out: *[3]u32) callconv(.kernel) void {
    out.* = .{ @intFromBool(maybe != null), @intCast(text.len), text[0] };
    if (spare) |word| word.* = 7;
}

export fn swap(a: []u8, b: []u8) callconv(.kernel) void {
    for (a, b) |*first, *second| first.*, second.* = [2]u8{ second.*, first.* };
}

export fn narrow(modes: []const Mode, truths: []const bool, halves: []const f16, out: *u32) callconv(.kernel) void {
    out.* = @as(u32, @backingInt(modes[0])) + @intFromBool(truths[0]) + @as(u16, @bitCast(halves[0]));
}

export var low: u8 = 1;
export var high: u8 = 2;
export var last: Body = .{ .id = 3, .place = .{ 4, 5 }, .mass = 0.1, .flags = @bitCast(@as(u16, 0xdf)), .bits = .{ .whole = 6 } };
export const primes: [4]u64 = .{ 2, 3, 5, 0 };
export const wide: extern struct { half: f16, quad: f128 } = .{ .half = -0x1p-24, .quad = 0.1 };

export fn bump() callconv(.kernel) void {
    low += high;
    last.id += 1;
}
