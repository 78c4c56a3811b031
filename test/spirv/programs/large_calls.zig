//! So many calls of large functions that each must share one copy, between barriers and in divergent branches.

const gpu = @import("gpu");

var board: [32]u32 addrspace(.shared) = undefined;

noinline fn stir(seed: u32) u32 {
    var x = seed;
    inline for (0..60) |round| x = (x ^ x >> (round % 13 + 3)) *% @as(u32, 2 * round + 0x9e37_79b1);
    return x;
}

noinline fn churn(seed: u32, salt: u64) u32 {
    var x = seed;
    inline for (0..12) |round| x = if (x >> round & 1 == 0) stir(x) +% seed else x ^ @as(u32, @truncate(salt >> round));
    for (0..x % 3) |_| x = stir(x) ^ x;
    return x;
}

noinline fn grind(seed: u32) u32 {
    var x = seed;
    inline for (0..5) |round| x +%= churn(x, @as(u64, seed) << round);
    return x;
}

export fn probe(in: [*]const u32, out: [*]u32) callconv(.kernel) void {
    var x = in[gpu.globalId(0)];
    inline for (1..3) |distance| {
        board[@workItemId(0)] = if (x & 1 == 0) grind(x) else x;
        gpu.barrier();
        x +%= board[(@workItemId(0) + distance) % board.len];
        gpu.barrier();
    }
    out[gpu.globalId(0)] = x;
}
