// Recursion before and after a barrier and a wave operation, with one stack for all of it.
// expect: 89, 83, 93, 121

const gpu = @import("gpu");

var tile: [4]u32 addrspace(.shared) = undefined;

fn fibonacci(n: u32) u32 {
    return if (n < 2) n else fibonacci(n - 1) + fibonacci(n - 2);
}

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    tile[id] = fibonacci(out[7 + id]);
    gpu.barrier();
    const first = gpu.shuffle(tile[id], 0);
    out[id] = tile[3 - id] + fibonacci(out[8 + id]) + first + 2 * id;
}
