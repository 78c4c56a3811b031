//! What the lanes of a wave do together. The missing lanes of a partial wave take no part.

const ReduceOp = @import("std").lang.ReduceOp;
const position = @import("position.zig");

const Choice = enum(u32) { index, bit_xor, up, down };

extern fn @"kzig.wave_size"() u32;
extern fn @"kzig.wave_id"() u32;
extern fn @"kzig.lane_id"() u32;
extern fn @"kzig.ballot"(condition: bool) u64;
extern fn @"kzig.wave_shuffle"(choice: Choice, value: u32, lane: u32) u32;

pub inline fn size() u32 {
    return @"kzig.wave_size"();
}

pub inline fn count() u32 {
    @setRuntimeSafety(false);
    return (position.groupLen() + size() - 1) / size();
}

pub inline fn id() u32 {
    return @"kzig.wave_id"();
}

pub inline fn laneId() u32 {
    return @"kzig.lane_id"();
}

pub inline fn ballot(condition: bool) u64 {
    return @"kzig.ballot"(condition);
}

fn exchange(comptime choice: Choice, value: anytype, lane: u32) @TypeOf(value) {
    @setRuntimeSafety(false);
    const T = @TypeOf(value);
    var words: [@divCeil(@sizeOf(T), 4)]u32 align(@max(4, @alignOf(T))) = @splat(0);
    const typed: *T = @ptrCast(&words);
    typed.* = value;
    inline for (&words) |*word| word.* = @"kzig.wave_shuffle"(choice, word.*, lane);
    return typed.*;
}

pub inline fn shuffle(value: anytype, lane: u32) @TypeOf(value) {
    return exchange(.index, value, lane);
}

pub inline fn shuffleXor(value: anytype, mask: u32) @TypeOf(value) {
    return exchange(.bit_xor, value, mask);
}

pub inline fn shuffleUp(value: anytype, distance: u32) @TypeOf(value) {
    return exchange(.up, value, distance);
}

pub inline fn shuffleDown(value: anytype, distance: u32) @TypeOf(value) {
    return exchange(.down, value, distance);
}

inline fn combine(comptime op: ReduceOp, a: anytype, b: @TypeOf(a)) @TypeOf(a) {
    const is_float = @typeInfo(@TypeOf(a)) == .float;
    return switch (op) {
        .Add => if (is_float) a + b else a +% b,
        .Mul => if (is_float) a * b else a *% b,
        .Min => @min(a, b),
        .Max => @max(a, b),
        .And => a & b,
        .Or => a | b,
        .Xor => a ^ b,
    };
}

/// Combines the values of the lanes up to this one, itself included.
pub fn scan(comptime op: ReduceOp, value: anytype) @TypeOf(value) {
    var through = value;
    var distance: u32 = 1;
    while (distance < size()) : (distance <<= 1) {
        const earlier = shuffleUp(through, distance);
        if (laneId() >= distance) through = combine(op, earlier, through);
    }
    return through;
}

/// Combines the values of all lanes, and gives each the result.
pub fn reduce(comptime op: ReduceOp, value: anytype) @TypeOf(value) {
    return shuffle(scan(op, value), @as(u32, @popCount(ballot(true))) -% 1);
}
