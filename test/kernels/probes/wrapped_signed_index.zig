// A signed index wraps to a negative one, which is still within the buffer.
// expect: 36, 37, 38, 39

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const bytes: [*]addrspace(.global) i8 = @ptrCast(out);
    bytes[240 + id] = @intCast(124 + id);
    const index = @as(*addrspace(.global) volatile i8, &bytes[240 + id]).* +% 124;
    bytes[244 + id] = index;
    out[id] = (out + 44 + @as(usize, @bitCast(@as(isize, index))))[0];
}
