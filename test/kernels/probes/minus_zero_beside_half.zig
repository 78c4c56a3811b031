// -0 keeps its sign as the second of two f16.
// expect: 2147483656, 2147483657, 2147483658, 2147483659

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const halves: [*]addrspace(.global) f16 = @ptrCast(out);
    const first = halves[2 * (8 + id)];
    const pair: *addrspace(.global) @Vector(2, f16) = @ptrCast(&out[id]);
    pair.* = .{ if (out[12 + id] > 0) first else 0.5, -0.0 };
}
