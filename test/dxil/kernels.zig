//! A kernel for each thing that the writer of DXIL decides. test/cli/dxil.py reads their modules, and
//! test/runner/dxil_validator.py has Microsoft's validator judge them.

const gpu = @import("gpu");

export fn nothing() callconv(.kernel) void {}

export fn ids(
    item: gpu.GroupThreadId(@Vector(3, u32)),
    group: gpu.GroupId(@Vector(3, u32)),
    global: gpu.DispatchThreadId(@Vector(3, u32)),
    index: gpu.GroupIndex,
    out: *[4]u32,
) callconv(.kernel) void {
    out.* = .{ item.value[1], group.value[2], global.value[1], index.value };
}

export fn almost_ids(out: *[2]u32) callconv(.kernel) void {
    out.* = .{ @workGroupId(1) *% @workGroupSize(0) +% @workItemId(1), @workItemId(1) *% 16 +% @workItemId(0) };
}

export fn second_buffer(_: *u32, out: *u32) callconv(.kernel) void {
    out.* = 7;
}

export fn nine_buffers(a: *u32, b: *u32, c: *u32, d: *u32, e: *u32, f: *u32, g: *u32, h: *u32, i: *u32) callconv(.kernel) void {
    a.* = b.* ^ c.* ^ d.* ^ e.* ^ f.* ^ g.* ^ h.* ^ i.*;
}

export fn integers(a: u32, b: u32, c: i32, d: i32, out: *[12]u32) callconv(.kernel) void {
    out.* = .{
        @clz(a),              @ctz(a),              @popCount(a), @bitReverse(a),       @min(a, b),        @max(a, b),
        @bitCast(@min(c, d)), @bitCast(@max(c, d)), @abs(c),      @bitCast(@rem(c, d)), a << @truncate(b), a / b,
    };
}

export fn long_integers(a: u64, b: u64, x: f32, out: *[4]u64, rounded: *f32) callconv(.kernel) void {
    out.* = .{ a *% b, @min(a, b), a % b, @intFromFloat(x) };
    rounded.* = @floatFromInt(a);
}

export fn strict_floats(x: f32, y: f32, out: *[7]f32) callconv(.kernel) void {
    out.* = .{ x * y + x, @floor(x), @ceil(x), @trunc(x), @min(x, y), @max(x, y), -x };
}

export fn fast_floats(x: f32, y: f32, out: *[10]f32) callconv(.kernel) void {
    @setFloatMode(.optimized);
    out.* = .{ x / y, @sqrt(x), @sin(x), @cos(y), @tan(x + y), @exp(x), @log(x), @abs(x), -y, @mulAdd(f32, x, y, x) };
}

export fn doubles(values: *[2]f64) callconv(.kernel) void {
    values[0] = @max(values[0] * values[1], -values[1]);
}

export fn extended_doubles(values: *[3]f64) callconv(.kernel) void {
    values[0] = @mulAdd(f64, values[0], values[1], values[2]);
}

export fn divided_doubles(values: *[2]f64) callconv(.kernel) void {
    values[0] /= values[1];
}

export fn rounded_doubles(x: f64, out: *[8]f64) callconv(.kernel) void {
    out[0..4].* = .{ @sqrt(x), @floor(x), @round(x), @trunc(x) };
    {
        @setFloatMode(.optimized);
        out[4..8].* = .{ @sqrt(x + 1), @floor(x + 1), @ceil(x + 1), @abs(x + 1) };
    }
}

export fn waves(a: u32, out: *[4]u32) callconv(.kernel) void {
    out.* = .{ gpu.laneId(), gpu.waveSize(), gpu.shuffle(gpu.laneId(), a), @intFromBool(gpu.waveAny(gpu.laneId() == a)) };
}

var words: [64]u32 addrspace(.shared) = undefined;
var longs: [64]u64 addrspace(.shared) = undefined;
var reals: [64]f64 addrspace(.shared) = undefined;
const primes = [_]u64{ 2, 3, 5, 7, 11, 13, 17, 0xffff_ffff_ffff_ffc5 };

export fn arrays(at: u32, out: *f64) callconv(.kernel) void {
    var own: [16]f32 = @splat(1);
    own[at % 16] = 2;
    reals[gpu.localIndex()] = @floatFromInt(primes[at % 8]);
    @as(*addrspace(.shared) volatile u32, &words[0]).* = gpu.localIndex();
    gpu.barrier();
    out.* = reals[@as(*addrspace(.shared) volatile u32, &words[0]).* % 64] + own[gpu.localIndex() % 16];
}

inline fn updateInEveryWay(comptime T: type, place: anytype, first: T) T {
    var value = first;
    inline for (.{ .Add, .Sub, .And, .Or, .Xor, .Min, .Max, .Xchg }) |operation| {
        value = @atomicRmw(T, place, operation, value, .monotonic);
    }
    @atomicStore(T, place, value, .monotonic);
    return @cmpxchgStrong(T, place, @atomicLoad(T, place, .monotonic), first, .monotonic, .monotonic) orelse value;
}

export fn atomics(unsigned: *u32, signed: *i32, out: *[3]u32) callconv(.kernel) void {
    out[0] = updateInEveryWay(u32, unsigned, out[0]);
    out[1] = @bitCast(updateInEveryWay(i32, signed, @bitCast(out[1])));
    out[2] = updateInEveryWay(u32, &words[1], out[2]);
}

export fn wide_atomics(counter: *u64, out: *u64) callconv(.kernel) void {
    out.* = updateInEveryWay(u64, counter, out.*);
}

export fn wide_shared_atomics(out: *u64) callconv(.kernel) void {
    longs[gpu.localIndex()] = out.*;
    gpu.barrier();
    out.* = updateInEveryWay(u64, &longs[1], longs[2]);
}

export fn publish(data: *u32, flag: *u32) callconv(.kernel) void {
    data.* = 1;
    @atomicStore(u32, flag, 1, .release);
}

export fn consume(data: *u32, flag: *u32) callconv(.kernel) void {
    data.* += @atomicRmw(u32, flag, .Xchg, 0, .acquire);
}

export fn bytes(text: [*]const u8, out: *u32) callconv(.kernel) void {
    out.* = text[@workItemId(0)];
}

export fn endless(out: *volatile u32) callconv(.kernel) void {
    if (out.* == 0) while (true) {
        out.* = 1;
    };
    while (true) out.* +%= 2;
}

export fn @"dx.op.barrier"(out: *u32) callconv(.kernel) void {
    gpu.barrier();
    out.* = 1;
}

/// The validator refuses these where it sees their constants, even if they never run.
export fn never_run(when: u32, x: *u32, y: *f32) callconv(.kernel) void {
    @setRuntimeSafety(false);
    @setFloatMode(.optimized);
    var outside: usize = words.len;
    var zero: u32 = 0;
    var infinity: f32 = @bitCast(@as(u32, 0x7f80_0000));
    _ = .{ &outside, &zero, &infinity };
    if (when == 1) words[outside] = x.*;
    if (when == 2) x.* /= zero;
    if (when == 3) y.* = @log2(infinity);
    x.* += words[when];
}

export fn single_bits(flag: bool, x: *f64, bit: *u1) callconv(.kernel) void {
    bit.* = @intFromFloat(x.*);
    x.* = @floatFromInt(@as(i1, @bitCast(@intFromBool(flag))));
}
