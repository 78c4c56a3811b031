//! Combining a value from each item of a wave or group. A value is a bool, integer or float, or a vector of those,
//! whose elements stay apart. Integers wrap, `.Min` and `.Max` ignore a NaN, and floats combine in no fixed order.

const ReduceOp = @import("std").lang.ReduceOp;
const barrier = @import("memory.zig").barrier;
const platform = @import("platform.zig").platform;
const wave = @import("wave.zig");

/// Whose values an item's result covers: all, or those up to its own.
const Extent = enum { all, prefix };

/// Gives each lane the combination of all lanes' values.
pub inline fn waveReduce(comptime op: ReduceOp, value: anytype) @TypeOf(value) {
    return overWave(.all, op, value);
}

/// Gives each lane the combination of its own value and those of the lanes before it.
pub inline fn waveScan(comptime op: ReduceOp, value: anytype) @TypeOf(value) {
    return overWave(.prefix, op, value);
}

/// Like `waveReduce`, for the group. Every item must call it, as with `barrier`.
pub inline fn groupReduce(comptime op: ReduceOp, value: anytype) @TypeOf(value) {
    return overGroup(.all, op, value);
}

/// Like `waveScan`, for the group in order of `localIndex`. Every item must call it, as with `barrier`.
pub inline fn groupScan(comptime op: ReduceOp, value: anytype) @TypeOf(value) {
    return overGroup(.prefix, op, value);
}

fn Primitives(comptime T: type) type {
    return struct {
        extern fn @"kzig.wave_reduce"(op: u32, value: T) T;
        extern fn @"kzig.wave_scan"(op: u32, value: T) T;
    };
}

/// The type of 32 or 64 bits that holds every `T`, or else `T` itself.
fn Widened(comptime T: type) type {
    return switch (@typeInfo(T)) {
        .int => |int| if (int.bits > 64) T else @Int(int.signedness, if (int.bits > 32) 64 else 32),
        else => if (T == f16) f32 else T,
    };
}

inline fn overWave(comptime extent: Extent, comptime op: ReduceOp, value: anytype) @TypeOf(value) {
    const T = @TypeOf(value);
    if (T == f64 and platform == .webgpu) return byShuffles(extent, op, value);
    if (T == u32 or T == i32 or T == f32 or T == u64 or T == i64 or T == f64) {
        const primitive = if (extent == .all) Primitives(T).@"kzig.wave_reduce" else Primitives(T).@"kzig.wave_scan";
        return primitive(@backingInt(op), value);
    }
    switch (@typeInfo(T)) {
        .bool => {
            if (op != .And and op != .Or and op != .Xor) {
                @compileError("'." ++ @tagName(op) ++ "' needs integers or floats, found 'bool'");
            }
            return overWave(extent, op, @as(u32, @intFromBool(value))) != 0;
        },
        .int, .float => {
            if (@bitSizeOf(T) > 64) return byShuffles(extent, op, value);
            const wide = overWave(extent, op, @as(Widened(T), value));
            return if (T == f16) @floatCast(wide) else @truncate(wide);
        },
        .vector => |vector| {
            var result = value;
            inline for (0..vector.len) |index| result[index] = overWave(extent, op, value[index]);
            return result;
        },
        else => @compileError("expected a bool, a number of fixed width or a vector, found '" ++ @typeName(T) ++ "'"),
    }
}

fn byShuffles(comptime extent: Extent, comptime op: ReduceOp, value: anytype) @TypeOf(value) {
    var through = value;
    var distance: u32 = 1;
    while (distance < wave.size()) : (distance <<= 1) {
        const earlier = wave.shuffleUp(through, distance);
        if (wave.laneId() >= distance) through = combine(op, earlier, through);
    }
    return if (extent == .all) wave.shuffle(through, wave.lastLane()) else through;
}

pub inline fn combine(comptime op: ReduceOp, a: anytype, b: @TypeOf(a)) @TypeOf(a) {
    const info = @typeInfo(@TypeOf(a));
    const is_float = (if (info == .vector) @typeInfo(info.vector.child) else info) == .float;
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

/// How many waves can post their totals at once. With waves of 32 lanes or more, that is all of them.
const board_len = 32;

fn Board(comptime T: type) type {
    return struct {
        var totals: [board_len]T addrspace(.shared) = undefined;
    };
}

fn overGroup(comptime extent: Extent, comptime op: ReduceOp, value: anytype) @TypeOf(value) {
    @setRuntimeSafety(false);
    const totals = &Board(@TypeOf(value)).totals;
    const own = overWave(extent, op, value);
    const wanted = if (extent == .all) wave.count() else wave.id();

    var combined = own;
    var first: u32 = 0;
    while (first < wave.count()) : (first += board_len) {
        const slot = wave.id() -% first;
        if (slot < board_len and wave.laneId() == wave.lastLane()) totals[slot] = own;
        barrier();
        var other = first;
        while (other < @min(wanted, first + board_len)) : (other += 1) {
            const total = totals[other - first];
            combined = if (other == 0) total else combine(op, combined, total);
        }
        // The next round, or the next call, writes the board again.
        barrier();
    }
    return if (extent == .prefix and wanted != 0) combine(op, combined, own) else combined;
}
