//! Parameters that the compiler fills in, between those that the host passes.

const gpu = @import("gpu");
const check = @import("check.zig");
const expect = check.expect;

const Place = struct { group: gpu.GroupId(@Vector(3, u32)), inner: struct { flat: gpu.GroupIndex } };

noinline fn sizeOf(comptime dimension: u32) u32 {
    return @workGroupSize(dimension);
}

export fn run(
    item: gpu.GroupThreadId(@Vector(2, u32)),
    one: u32,
    place: Place,
    passed: *u32,
    global: gpu.DispatchThreadId(@Vector(3, u32)),
    x: gpu.DispatchThreadId(u32),
) callconv(gpu.kernel(.{ 5, 3, 5 })) void {
    expect(one == 1, "the host's argument");
    expect(sizeOf(0) == 5 and sizeOf(1) == 3 and sizeOf(2) == 5, "the size in a callee");
    expect(item.value[0] == @workItemId(0) and item.value[1] == @workItemId(1), "GroupThreadId");
    expect(place.inner.flat.value == @workItemId(2) * 15 + @workItemId(1) * 5 + @workItemId(0), "GroupIndex");
    inline for (0..3) |d| {
        expect(place.group.value[d] == @workGroupId(d), "GroupId");
        expect(global.value[d] == @workGroupId(d) * sizeOf(d) + @workItemId(d), "DispatchThreadId");
    }
    expect(x.value == global.value[0], "DispatchThreadId(u32)");
    expect(gpu.waveReduce(.Add, @as(f32, 1)) == @as(f32, @floatFromInt(@popCount(gpu.ballot(true)))), "a partial wave");
    check.finish(passed);
}
