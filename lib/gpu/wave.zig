//! What the lanes of a wave do together. All of them must take part, but for those that a group's last wave lacks.

const position = @import("position.zig");

const Choice = enum(u32) { index, bit_xor, up, down };

extern fn @"kzig.wave_size"() u32;
extern fn @"kzig.wave_id"() u32;
extern fn @"kzig.lane_id"() u32;
extern fn @"kzig.wave_barrier"() void;
extern fn @"kzig.ballot"(condition: bool) u64;
extern fn @"kzig.wave_shuffle"(choice: u32, value: u32, lane: u32) u32;

/// How many lanes a whole wave has.
pub inline fn size() u32 {
    return @"kzig.wave_size"();
}

/// How many waves the group has, a partial one included.
pub inline fn count() u32 {
    @setRuntimeSafety(false);
    return (position.groupLen() + size() - 1) / size();
}

/// The wave's number within its group.
pub inline fn id() u32 {
    return @"kzig.wave_id"();
}

/// The item's number within its wave.
pub inline fn laneId() u32 {
    return @"kzig.lane_id"();
}

/// The number of the last lane that this wave has.
pub inline fn lastLane() u32 {
    return @min(size(), position.groupLen() -% id() *% size()) -% 1;
}

/// Waits for the whole wave, and makes its earlier writes visible to it.
pub inline fn barrier() void {
    @"kzig.wave_barrier"();
}

/// Bit `n` is set if the condition holds in lane `n`.
pub inline fn ballot(condition: bool) u64 {
    return @"kzig.ballot"(condition);
}

pub inline fn all(condition: bool) bool {
    return !any(!condition);
}

pub inline fn any(condition: bool) bool {
    return ballot(condition) != 0;
}

// In the four shuffles, a lane whose source does not exist keeps its own value.

/// The value of lane `lane`.
pub inline fn shuffle(value: anytype, lane: u32) @TypeOf(value) {
    return exchange(.index, value, lane);
}

/// The value of lane `laneId() ^ mask`.
pub inline fn shuffleXor(value: anytype, mask: u32) @TypeOf(value) {
    return exchange(.bit_xor, value, mask);
}

/// The value of lane `laneId() - distance`.
pub inline fn shuffleUp(value: anytype, distance: u32) @TypeOf(value) {
    return exchange(.up, value, distance);
}

/// The value of lane `laneId() + distance`.
pub inline fn shuffleDown(value: anytype, distance: u32) @TypeOf(value) {
    return exchange(.down, value, distance);
}

/// Inline, so that a known `lane` can choose a cheaper instruction.
inline fn exchange(comptime choice: Choice, value: anytype, lane: u32) @TypeOf(value) {
    const T = @TypeOf(value);
    if (T == u32 or T == i32 or T == f32) {
        return @bitCast(@"kzig.wave_shuffle"(@backingInt(choice), @bitCast(value), lane));
    }
    if (T == comptime_int or T == comptime_float or @sizeOf(T) == 0) return value;

    const word_count = @divCeil(@sizeOf(T), 4);
    var words: [word_count]u32 align(@max(4, @alignOf(T))) = @splat(0);
    const typed: *T = @ptrCast(&words);
    typed.* = value;
    for (&words) |*word| word.* = @"kzig.wave_shuffle"(@backingInt(choice), word.*, lane);
    return typed.*;
}
