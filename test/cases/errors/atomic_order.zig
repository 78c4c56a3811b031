export fn load(p: *u32) void {
    _ = @atomicLoad(u32, p, .release);
}

export fn store(p: *u32) void {
    @atomicStore(u32, p, 1, .acquire);
}

export fn modify(p: *u32) void {
    _ = @atomicRmw(u32, p, .Add, 1, .unordered);
}

export fn weakSuccess(p: *u32) void {
    _ = @cmpxchgWeak(u32, p, 1, 2, .unordered, .seq_cst);
}

export fn weakFailure(p: *u32) void {
    _ = @cmpxchgWeak(u32, p, 1, 2, .seq_cst, .unordered);
}

export fn strictFailure(p: *u32) void {
    _ = @cmpxchgStrong(u32, p, 1, 2, .monotonic, .seq_cst);
}

export fn releasingFailure(p: *u32) void {
    _ = @cmpxchgStrong(u32, p, 1, 2, .seq_cst, .release);
}

// error
//
// :2:30: error: @atomicLoad atomic ordering must not be release or acq_rel
// :6:30: error: @atomicStore atomic ordering must not be acquire or acq_rel
// :10:38: error: @atomicRmw atomic ordering must not be unordered
// :14:37: error: success atomic ordering must be monotonic or stricter
// :18:47: error: failure atomic ordering must be monotonic or stricter
// :22:51: error: failure atomic ordering must be no stricter than success
// :26:49: error: failure atomic ordering must not be release or acq_rel
