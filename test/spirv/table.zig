//! A table large enough to have a copy in the block of globals, read as words and as bytes.

const table = blk: {
    @setEvalBranchQuota(100_000);
    var values: [300]u32 = undefined;
    for (&values, 0..) |*value, index| value.* = index * 3 + 1;
    break :blk values;
};

export fn probe(out: [*]u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const bytes: []const u8 = @ptrCast(&table);
    out[id] = if (id < 2) table[id * 299] else bytes[id * 8];
}
