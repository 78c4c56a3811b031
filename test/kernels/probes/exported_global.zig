// An exported global variable must be reachable under each of its names and keep its initial value.
// expect: 224, 363, 442, 595

export var weights: [4]u32 addrspace(.global) = .{ 7, 11, 13, 17 };

comptime {
    @export(&weights, .{ .name = "weights_for_host" });
}

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    out[id] = weights[id] * out[32 + id];
}
