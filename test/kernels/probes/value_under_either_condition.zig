// A value chosen under `a or b` is the same whichever of the two held.
// expect: 16, 16, 16, 99

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const wide = @as([*]addrspace(.global) volatile u64, @ptrCast(@alignCast(out)))[8 + id / 4];
    const flags: [*]addrspace(.global) volatile u32 = out;
    var result: u32 = 99;
    if (flags[8 + id] == 8 or flags[12 + id] < 15) {
        flags[32 + id] = 0;
        result = @truncate(wide);
    }
    out[id] = result;
    flags[40 + id] = @truncate(wide >> 32);
}
