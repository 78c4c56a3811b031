// A carry or a borrow passes from low words that are the same in all items to high words that are not.
// expect: 1, 2, 3, 4, 9, 10, 11, 12

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const zero: u64 = @workGroupId(0);
    const sum = (@as(u128, id) << 64 | ~zero) +% (zero + 5);
    out[id] = @truncate(sum >> 64);
    const difference = (@as(u128, id + 10) << 64 | zero) -% (zero + 5);
    out[4 + id] = @truncate(difference >> 64);
}
