// A pointer that is rebuilt from the address of a constant, a global or shared memory must reach the same data.
// expect: 334, 335, 336, 337

const gpu = @import("gpu");

const table = [_]u32{ 10, 20, 30, 40 };
var counts = [_]u32{ 100, 200, 300, 400 };
var tile: [8]u32 addrspace(.shared) = undefined;

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    tile[4 + id] = out[4 + id];
    gpu.barrier();
    const third: *const u32 = @ptrFromInt(@intFromPtr(&table) + 8);
    const count: *const u32 = @ptrFromInt(@intFromPtr(&counts) + 8);
    const own: *addrspace(.shared) u32 = @ptrFromInt(@intFromPtr(&tile) + 16 + 4 * id);
    out[id] = third.* + count.* + own.*;
}
