// Globals whose first values point at each other, or at themselves, must keep those pointers.
// expect: 2, 1, 7, 30

const Node = struct { next: *const Node, value: u32 };

var first: Node = .{ .next = &second, .value = 1 };
var second: Node = .{ .next = &first, .value = 2 };
const alone: Node = .{ .next = &alone, .value = 7 };
var ring: [2]Node = .{ .{ .next = &ring[1], .value = 20 }, .{ .next = &ring[0], .value = 30 } };

export fn probe(out: [*]addrspace(.global) u32) callconv(.kernel) void {
    const id = @workItemId(0);
    const starts = [_]*const Node{ &first, &second, &alone, &ring[0] };
    out[id] = starts[out[id]].next.value;
}
