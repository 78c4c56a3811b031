// Three lanes of 24 bits are made of other lanes, and added to in their packed form in memory.
// expect: 8, 2304, 655376, 3

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    if (@workItemId(0) != 0) return;
    const stored: *addrspace(.global) volatile @Vector(3, u24) = @ptrCast(@alignCast(out + 8));
    const wide: @Vector(2, u36) = .{ out[0], @as(u36, out[16]) << 12 };
    stored.* +%= @bitCast(wide);
    out[0..3].* = @as(@Vector(3, u32), stored.*);
}
