// A chain of small shifts and adds differs from item to item, though each shift is of a vector.
// expect: 23405, 56173, 88941, 121709

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const k: u32 = @workGroupId(0) +% 5;
    out[id] = shiftLane(shiftLane(shiftLane(shiftLane(shiftLane(id) +% k) +% k) +% k) +% k) +% k;
}

inline fn shiftLane(number: u32) u32 {
    return (@as(@Vector(2, u32), @splat(number)) << @splat(3))[0];
}
