// Each part of a result keeps to its own byte.
// expect: 1001, 1102, 1203, 1304

const Pair = struct { byte: u8, bits: u3 };

noinline fn split(number: u32, rounds: u32) Pair {
    if (rounds == 0) return .{ .byte = @intCast(number + 2), .bits = @truncate(number) };
    const inner = split(number, rounds - 1);
    return .{ .byte = inner.byte, .bits = inner.bits +% 1 };
}

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const pair = split(out[8 + id], out[17] - 16);
    out[id] = @as(u32, pair.byte) * 100 + pair.bits;
}
