//! The work-item builtins and the `gpu` module, on launches of one, two and three dimensions.
//!
//! No group is a whole number of waves, whatever their size. Each check does all that needs the other items before
//! its first `expect`, so that one item's failure leaves none waiting.

const support = @import("support.zig");
const expect = support.expect;
const gpu = @import("gpu");

comptime {
    if (support.is_gpu) _ = launches;
}

const launches = struct {
    test "one dimension" {
        try checkLaunch(.{ 3, 1, 1 }, .{ 37, 1, 1 });
    }

    test "two dimensions" {
        try checkLaunch(.{ 2, 3, 1 }, .{ 9, 5, 1 });
    }

    test "three dimensions" {
        try checkLaunch(.{ 2, 1, 3 }, .{ 5, 3, 5 });
    }
};

fn checkLaunch(comptime groups: [3]u32, comptime size: [3]u32) !void {
    try gpu.testing.shape(groups, size);
    const items = size[0] * size[1] * size[2];
    const of_wave = askWave();
    const of_group = askGroup(items);
    try checkPosition(groups, size);
    try checkWave(of_wave, items);
    try checkGroup(of_group, items);
}

fn checkPosition(comptime groups: [3]u32, comptime size: [3]u32) !void {
    inline for (0..3) |d| {
        try expect(@workGroupSize(d) == size[d] and @workItemId(d) < size[d]);
        try expect(gpu.workGroupCount(d) == groups[d] and @workGroupId(d) < groups[d]);
        try expect(gpu.globalSize(d) == groups[d] * size[d]);
        try expect(gpu.globalId(d) == @workGroupId(d) * size[d] + @workItemId(d));
    }
    try expect(@workItemId(3) == 0 and @workGroupSize(3) == 1 and @workGroupId(3) == 0);
    try expect(gpu.globalId(3) == 0 and gpu.globalSize(3) == 1 and gpu.workGroupCount(3) == 1);
    try expect(gpu.localIndex() == (@workItemId(2) * size[1] + @workItemId(1)) * size[0] + @workItemId(0));
}

const WaveAnswers = struct {
    odd_lanes: u64,
    all: [2]bool,
    any: [2]bool,
    /// The `localIndex` that each kind of shuffle brings.
    second: u32,
    partner: u32,
    above: u32,
    below: u32,
    sum: u32,
    prefix: u32,
};

fn askWave() WaveAnswers {
    const mine = gpu.localIndex();
    const lane = gpu.laneId();
    return .{
        .odd_lanes = gpu.ballot(lane & 1 == 1),
        .all = .{ gpu.waveAll(lane <= mine), gpu.waveAll(lane != 0) },
        .any = .{ gpu.waveAny(lane == 0), gpu.waveAny(lane > mine) },
        .second = gpu.shuffle(mine, 1),
        .partner = gpu.shuffleXor(mine, 3),
        .above = gpu.shuffleDown(mine, 2),
        .below = gpu.shuffleUp(mine, 2),
        .sum = gpu.waveReduce(.Add, lane +% 1),
        .prefix = gpu.waveScan(.Add, lane +% 1),
    };
}

fn triangle(n: u32) u32 {
    return n * (n + 1) / 2;
}

fn checkWave(answers: WaveAnswers, items: u32) !void {
    const mine = gpu.localIndex();
    const lane = gpu.laneId();
    try expect(lane == mine % gpu.waveSize() and gpu.waveId() == mine / gpu.waveSize());
    try expect(gpu.waveCount() == @divCeil(items, gpu.waveSize()));

    const first = mine - lane;
    const live = @min(gpu.waveSize(), items - first);
    try expect(answers.odd_lanes == 0xaaaa_aaaa_aaaa_aaaa & ~@as(u64, 0) >> @intCast(64 -| live));
    try expect(answers.all[0] and !answers.all[1] and answers.any[0] and !answers.any[1]);
    try expect(answers.second == if (live > 1) first + 1 else mine);
    try expect(answers.partner == if (lane ^ 3 < live) first + (lane ^ 3) else mine);
    try expect(answers.above == if (lane + 2 < live) mine + 2 else mine);
    try expect(answers.below == if (lane >= 2) mine - 2 else mine);
    try expect(answers.sum == triangle(live) and answers.prefix == triangle(lane + 1));
}

var board: [128]u32 addrspace(.shared) = undefined;
var arrivals: u32 addrspace(.shared) = undefined;

const GroupAnswers = struct { mirrored: u32, arrivals: u32, largest: u32, prefix: u32 };

fn askGroup(comptime items: u32) GroupAnswers {
    const mine = gpu.localIndex();
    board[mine % items] = mine;
    if (mine == 0) arrivals = 0;
    gpu.barrier();
    _ = gpu.atomicRmw(u32, &arrivals, .Add, 1, .monotonic, .group);
    gpu.fence(.group, .acq_rel);
    gpu.barrier();
    return .{
        .mirrored = board[items - 1 - mine % items],
        .arrivals = arrivals,
        .largest = gpu.groupReduce(.Max, mine),
        .prefix = gpu.groupScan(.Add, mine +% 1),
    };
}

fn checkGroup(answers: GroupAnswers, items: u32) !void {
    const mine = gpu.localIndex();
    try expect(answers.mirrored == items - 1 - mine and answers.arrivals == items);
    try expect(answers.largest == items - 1 and answers.prefix == triangle(mine + 1));
    try expect(gpu.dynamicShared(u32).len == 0);
}
