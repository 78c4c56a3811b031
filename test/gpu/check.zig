//! For the kernels of this folder, which check their own results. Each takes `one`, which hides constants from the
//! optimiser, and `passed`, in which it counts the items that reach its end.

pub inline fn expect(ok: bool, comptime what: []const u8) void {
    if (!ok) @panic(what);
}

pub fn finish(passed: *u32) void {
    _ = @atomicRmw(u32, passed, .Add, 1, .monotonic);
}
