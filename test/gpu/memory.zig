//! Pointers to every kind of memory: generic, stored, optional, and from the launch's dynamic shared memory.

const std = @import("std");
const gpu = @import("gpu");
const check = @import("check.zig");
const expect = check.expect;

const Shared = *addrspace(.shared) u32;
const Node = extern struct { tag: u8, cell: ?Shared, cells: [3]Shared, count: u32 };

var cells: [256]u32 addrspace(.shared) = undefined;
var grid: [4][5]struct { a: u8, b: u64 } addrspace(.shared) = undefined;
var stored: ?[]addrspace(.shared) u32 addrspace(.shared) = undefined;
const squares = [_]u32{ 0, 1, 4, 9 };
const names = [_][]const u8{ "zero", "one", "three" };
var crumbs: [2]i2 = .{ -2, 1 };
var lone_crumb: i2 = -1;
export var weights: [2]u32 = .{ 7, 11 };
export const limit: u16 = 500;
var last_weight: *u32 = &weights[1];

comptime {
    @export(&limit, .{ .name = "limit_for_host" });
}

noinline fn read(pointer: *const u32) u32 {
    return pointer.*;
}

noinline fn cellAt(index: u32) ?Shared {
    return if (index < cells.len) &cells[index] else null;
}

noinline fn widen(cell: ?Shared) ?*u32 {
    return @addrSpaceCast(cell);
}

noinline fn narrow(cell: ?*u32) ?Shared {
    return @addrSpaceCast(cell);
}

noinline fn countOf(node: *const Node) u32 {
    return @as([*]const u32, @ptrCast(node))[@offsetOf(Node, "count") / 4];
}

export fn run(one: u32, passed: *u32) callconv(.kernel) void {
    const mine = gpu.localIndex();
    const items = @workGroupSize(0) * @workGroupSize(1) * @workGroupSize(2);
    const dynamic = gpu.dynamicShared(u64);
    expect(dynamic.len == 250 and gpu.dynamicShared([3]u8).len == 668, "the 2004 dynamic bytes");
    cells[mine] = mine + 100;
    dynamic[mine] = mine + 200;
    if (mine == 0) {
        stored = cells[0..items];
        grid[one + 1][one + 2] = .{ .a = 1, .b = 2 };
    }
    gpu.barrier();
    const other = items - 1 - mine;
    expect(stored.?[other] == other + 100 and dynamic[other] == other + 200, "shared arrays stay apart");
    expect(grid[2 * one][3 * one].b == 2, "a nested shared array");

    var own: u32 = mine;
    own += one;
    const pointers = [_]*const u32{ &own, @addrSpaceCast(&cells[mine]), &squares[3 * one], &weights[one - 1], last_weight };
    for (pointers, [_]u32{ mine + 1, mine + 100, 9, 7, 11 }) |pointer, wanted| expect(read(pointer) == wanted, "generic");

    const first = cellAt(one - 1);
    expect(first != null and first.?.* == 100 and cellAt(1000 * one) == null, "the first shared byte is not null");
    expect(widen(first).?.* == 100 and widen(cellAt(1000 * one)) == null, "null through a cast");
    expect(narrow(widen(first)) == first and narrow(null) == null, "null through a cast back");
    expect(@intFromPtr(&cells[one + 2]) - @intFromPtr(&cells[one]) == 8, "shared addresses");

    const node: Node = .{ .tag = 1, .cell = first, .cells = @splat(&cells[mine]), .count = mine };
    expect(countOf(&node) == mine and node.cells[one].* == mine + 100, "shared pointers in a struct");
    expect(std.mem.zeroInit(struct { cell: ?Shared }, .{}).cell == null, "a zeroed optional");

    expect(crumbs[one] == 1 and @as(*volatile i2, &lone_crumb).* == -1 and limit == 500, "small globals");
    expect(std.mem.eql(u8, names[one + 1], "three"), "a table of slices");
    check.finish(passed);
}
