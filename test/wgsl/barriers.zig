//! Barriers that the whole group reaches, though WGSL's uniformity analysis cannot prove it.

const gpu = @import("gpu");

const items = 32;

var board: [items]u32 addrspace(.shared) = undefined;
var rounds: u32 addrspace(.shared) = undefined;

fn exchange(x: u32) u32 {
    board[@workItemId(0)] = x;
    gpu.barrier();
    const other = board[(@workItemId(0) + 5) % items];
    gpu.barrier();
    return x *% 3 +% other;
}

export fn probe(in: [*]u32, out: [*]u32) callconv(.kernel) void {
    const item = @workItemId(0);
    var x = in[gpu.globalId(0)];
    const common = in[@workGroupId(0)];
    const never = common == in[@workGroupId(0) + 2];

    // The conditions come from writable memory.
    if (common & 1 == 0) x = exchange(x) else x = exchange(~x) +% 1;
    if (item == 0) rounds = common % 3 + 2;
    gpu.barrier();
    for (0..rounds) |round| {
        x = exchange(x);
        for (0..rounds) |inner| {
            if (inner > round) break;
            if (inner == 1) continue;
            x = exchange(x +% 7);
        }
    }

    // The items disagree on a condition around a barrier that none of them reaches.
    if (x & 1 == 0) {
        x +%= 11;
        if (never) x = exchange(x);
        x *%= 5;
    } else x ^= 0x5555;

    // They leave a loop at different times, once its barriers are over.
    for (0..2 + x % 5) |round| {
        if (round < 2) x = exchange(x);
        if (round > 2 and x % 7 == 0) break;
        x +%= @intCast(round);
    }

    // This exchange goes through the buffer.
    out[gpu.globalId(0)] = x;
    gpu.barrier();
    x +%= out[gpu.globalId(0) ^ 17];
    gpu.barrier();
    out[gpu.globalId(0)] = x;
}
