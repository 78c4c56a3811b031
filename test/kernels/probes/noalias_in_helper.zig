// What another item wrote before a barrier is seen through a helper's `noalias` parameter, even a `const` one.
// expect: 100, 1, 2, 3, 100, 100, 100, 100

const gpu = @import("gpu");

noinline fn step(out: [*]addrspace(.global) u32, id: u32) void {
    gpu.barrier();
    if (id == 0) out[0] = 100;
    gpu.barrier();
}

fn watch(noalias cell: *const u32, out: [*]addrspace(.global) u32, id: u32) u32 {
    const before = cell.*;
    step(out, id);
    return cell.* + before;
}

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    out[id + 4] = watch(@addrSpaceCast(&out[0]), out, id);
}
