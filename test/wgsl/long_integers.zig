//! Each operation on 64 bits, on the values at which a word carries or a float rounds.

const gpu = @import("gpu");

const edges = [_]u64{
    0,                  1,                  0xffffffff,         0x100000000,
    0x7fffffffffffffff, 0x8000000000000000, 0xffffffffffffffff, 0xffffffff00000000,
    0x1000001,          0x1000003,          0x8000008000000000, 0x8000008000000001,
    0x4000004000000001, 0x7fffffbfffffffff, 0x80000081,         0xfffffffffeffffff,
};

fn mixed(sum: u64, value: anytype) u64 {
    const next = (sum ^ @as(u64, @bitCast(value))) *% 0x9e3779b97f4a7c15;
    return next ^ next >> 29;
}

fn ofPair(a: u64, b: u64) u64 {
    const sa: i64 = @bitCast(a);
    const sb: i64 = @bitCast(b);
    const by: u6 = @truncate(b);
    var sum: u64 = 0;
    for ([_]u64{ a +% b, a -% b, a *% b, a << by, a >> by, @min(a, b), @max(a, b), @abs(sa), ~a }) |value| sum = mixed(sum, value);
    for ([_]i64{ sa >> by, @min(sa, sb), @max(sa, sb), @as(i32, @truncate(sa)) }) |value| sum = mixed(sum, value);
    for ([_]bool{ a < b, a <= b, a > b, a >= b, a == b, sa < sb, sa <= sb, sa > sb, sa >= sb }) |holds|
        sum = sum *% 3 +% @intFromBool(holds);
    if (b != 0) sum = mixed(mixed(sum, a / b), a % b);
    if (b != 0 and sb != -1) sum = mixed(mixed(sum, @divTrunc(sa, sb)), @rem(sa, sb));

    const unsigned: f32 = @floatFromInt(a);
    const signed: f32 = @floatFromInt(sa);
    sum = mixed(sum, @as(u64, @as(u32, @bitCast(unsigned))) << 32 | @as(u32, @bitCast(signed)));
    sum = mixed(sum, @as(u64, @intFromFloat(unsigned * 0.75)));
    return mixed(sum, @as(i64, @intFromFloat(signed * 0.75)));
}

export fn probe(in: [*]u32, out: [*]u32) callconv(.kernel) void {
    const id = gpu.globalId(0);
    const random = (@as(u64, in[id]) << 32 | in[id + 64]) >> @truncate(id);
    const a = if (id < edges.len) edges[id] else random;
    var sum = ofPair(a, random >> 9);
    for (edges) |b| sum = mixed(mixed(sum, ofPair(a, b)), ofPair(b, a));
    out[id] = @truncate(sum ^ sum >> 32);
}
