// Two 16-bit numbers are stored side by side: one that a loop changes, and one that was read before it.
// expect: 4128776, 3932168, 3735560, 3538952

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const halves: [*]align(4) addrspace(.global) u16 = @ptrCast(out);
    const kept = halves[16];
    var changed: u16 = 99;
    var rounds = out[7] & 3;
    while (rounds != 0) : (rounds -= 1) {
        changed -%= halves[24 + 2 * id];
        out[32 + id] +%= 45;
    }
    const pair: *align(4) addrspace(.global) [2]u16 = @ptrCast(&out[id]);
    pair[0] = kept;
    pair[1] = changed;
}
