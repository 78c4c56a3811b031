// A chain of small shifts and adds of a uniform number differs from item to item.
// expect: 23405, 56173, 88941, 121709

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const k: u32 = @workGroupId(0) +% 5;
    out[id] = (((((((((id << 3) +% k) << 3) +% k) << 3) +% k) << 3) +% k) << 3) +% k;
}
