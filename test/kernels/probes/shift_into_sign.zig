// A shift into the sign bit that does not overflow, widened, stays negative.
// expect: 0, 4294967295, 0, 4294967295

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const slot: *addrspace(.global) volatile i32 = @ptrCast(&out[16 + id]);
    slot.* = -@as(i32, @intCast(out[8 + id] & 1));
    const sign = slot.*;
    const place: *addrspace(.global) volatile i64 = @ptrCast(@alignCast(&out[32 + 2 * id]));
    if (sign == 0 or sign == -1) place.* = @shlExact(sign, 31);
    out[id] = @truncate(@as(u64, @bitCast(place.*)) >> 32);
}
