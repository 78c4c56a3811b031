// A constant of 64 bits keeps its high word when it is copied to be compared.
// expect: 1, 1, 1, 1

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const words = out[8 + 4 * id ..][0..4].*;
    const left: u128 = @bitCast([_]u32{ words[0], words[1], 0, 0xffff_ffff });
    const right: u128 = @bitCast([_]u32{ words[2], words[3], words[0], ~words[1] });
    out[id] = @addWithOverflow(left, right)[1];
}
