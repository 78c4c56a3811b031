// Constants that lead to shared memory through slices and other constants, and are passed on by address.
// expect: 31, 34, 37, 40

const gpu = @import("gpu");

var even: [4]u32 addrspace(.shared) = undefined;
var odd: [8]u32 addrspace(.shared) = undefined;

const Part = struct { cells: []addrspace(.shared) u32, name: []const u8 };
const Layout = struct { bias: u32, parts: []const Part };
const layout: Layout = .{ .bias = 1, .parts = &.{ .{ .cells = &even, .name = "even" }, .{ .cells = odd[4..], .name = "odd" } } };

noinline fn total(of: *const Layout, id: u32) u32 {
    var sum = of.bias;
    for (of.parts) |part| sum += part.cells[id];
    return sum;
}

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    for (layout.parts, 1..) |part, factor| part.cells[id] = out[10 + id] * @as(u32, @intCast(factor));
    gpu.barrier();
    out[id] = total(&layout, id);
}
