// A large unsigned number that was widened from a negative one, over a constant.
// expect: 613566755, 613566755, 613566755, 613566755

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const small: i16 = -%@as(i16, @intCast(out[8 + id]));
    out[id] = @as(u32, @bitCast(@as(i32, small))) / 7;
}
