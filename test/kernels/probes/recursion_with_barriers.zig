// Recursion that is the same in all items holds barriers, between recursive calls that differ from item to item.
// expect: 32, 37, 44, 52

const gpu = @import("gpu");

var cells: [4]u32 addrspace(.shared) = undefined;

fn fold(id: u32, distance: u32) u32 {
    if (distance == 0) return id;
    if (distance > 100) return if (distance == 101) 1 else fold(id, distance - 1) * 2;
    const next = cells[id ^ distance] + fold(id, 101 + id);
    gpu.barrier();
    cells[id] += next;
    gpu.barrier();
    return gpu.shuffleXor(fold(id, distance / 2), 1) + next;
}

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    cells[id] = out[8 + id];
    gpu.barrier();
    out[id] = fold(id, out[32] / 16);
}
