//! Pointers that are stored, chosen at run time, cast and called, into every kind of memory.

const std = @import("std");
const gpu = @import("gpu");

var tile: [32]u32 addrspace(.shared) = undefined;
var bytes: [32]u8 addrspace(.shared) = undefined;
const primes = [_]u32{ 2, 3, 5, 7, 11 };
const names = [_][]const u8{ "one", "three", "" };

const Shape = union(enum) { none, word: u32, words: []const u32, pair: struct { u8, u64 } };

fn size(shape: Shape) u32 {
    return switch (shape) {
        .none => 1,
        .word => |word| word,
        .words => |words| words[words.len - 1],
        .pair => |pair| pair[0] +% @as(u32, @truncate(pair[1] >> 20)),
    };
}

fn twice(x: *const u32) u32 {
    return x.* *% 2;
}

fn flipped(x: *const u32) u32 {
    return ~twice(x);
}

const operations = [_]*const fn (*const u32) u32{ twice, flipped };

export fn probe(in: [*]const u32, out: [*]u32) callconv(.kernel) void {
    const item = @workItemId(0);
    const x = in[gpu.globalId(0)];
    tile[item] = x;
    bytes[item] = @truncate(x);
    gpu.barrier();

    var own: [24]u32 = in[item..][0..24].*;
    @memmove(own[x % 3 ..][0..20], own[1..21]);
    @memset(own[0 .. x % 5], x);
    std.sort.insertion(u32, own[0..6], {}, std.sort.asc(u32));
    std.mem.asBytes(&own)[x % 96] ^= 0x5a;

    const places = [_]*const u32{ &own[x % 24], @addrSpaceCast(&tile[x % 32]), &primes[x % 5], &in[x % 64] };
    const shapes = [_]Shape{ .none, .{ .word = x }, .{ .words = own[0 .. 1 + x % 7] }, .{ .pair = .{ 9, @as(u64, x) << 24 } } };
    var result = operations[x >> 31](places[x >> 8 & 3]) +% size(shapes[x >> 12 & 3]) +% bytes[31 - item];
    for (names[x % 3]) |letter| result = result *% 31 +% letter;
    out[gpu.globalId(0)] = result;
}
