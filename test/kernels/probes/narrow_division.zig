// A quotient and a remainder of the same 8-bit or 16-bit operands must compile, and keep their signs.
// expect: 1437, 1439, 1441, 1443

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const a: u16 = @intCast(1000 + out[id]);
    const b: u16 = @intCast(out[10]);
    const c: i8 = -@as(i8, @intCast(out[30 + id]));
    const d: i8 = @intCast(out[10]);
    const signed: u32 = @intCast(-@divTrunc(c, d) * 12 - @rem(c, d));
    out[id] = 1 + @as(u32, a / b) * 14 + a % b + signed;
}
