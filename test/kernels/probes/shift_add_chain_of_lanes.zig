// A chain of small shifts and adds of a uniform vector differs from item to item.
// expect: 23405, 56173, 88941, 121709

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const k: @Vector(2, u32) = @splat(@workGroupId(0) +% 5);
    const three: @Vector(2, u5) = @splat(3);
    const start: @Vector(2, u32) = @splat(id);
    out[id] = ((((((((((start << three) +% k) << three) +% k) << three) +% k) << three) +% k) << three) +% k)[0];
}
