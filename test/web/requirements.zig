//! Needs a feature that a device lacks by default, and with the block of globals one buffer too many.

const gpu = @import("gpu");

export fn lanes(at: u32, out: []u32, _: *u8, _: *u8, _: *u8, _: *u8, _: *u8, _: *u8, _: *u8) callconv(gpu.kernel(.{ 4, 1, 1 })) void {
    const count = @popCount(gpu.ballot(true));
    if (gpu.localIndex() == 0) out[at] = count;
}
