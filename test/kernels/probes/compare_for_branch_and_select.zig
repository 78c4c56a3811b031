// A uniform 64-bit comparison that both chooses a value and branches.
// expect: 198, 208, 218, 228

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const wide: [*]addrspace(.global) const i64 = @ptrCast(@alignCast(out));
    const n = wide[4];
    const other = wide[5] - (2 << 32);
    const step = out[13] - 12;
    var sum: u32 = 0;
    var k = n - (out[15] - 12);
    while (k != n + (out[14] - 12)) : (k += step) {
        const above = k > n;
        const bound = if (above) other else n;
        if (!above) {
            var r = k;
            while (true) : (r += 1) {
                sum +%= out[16 + id + @as(u32, @intCast(r & 7))];
                if (r == bound) break;
            }
        }
    }
    out[id] = sum;
}
