// A choice among arrays on the stack of a function that is called.
// expect: 8, 9, 10, 11

noinline fn pick(out: [*]addrspace(.global) u32, id: u32) u32 {
    var arrays: [3][64]u32 = undefined;
    var first: [64]u32 = undefined;
    var second: [64]u32 = undefined;
    const all: *volatile [3][64]u32 = &arrays;
    const one: *volatile [64]u32 = &first;
    const two: *volatile [64]u32 = &second;
    all[id % 3][id] = 0;
    one[id] = out[8 + id];
    two[id] = out[16 + id];
    const chosen = if (@workGroupId(0) == 0) one else two;
    return chosen[id];
}

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    out[id] = pick(out, id);
}
