//! Single-item and many-item pointers.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const rt = support.rt;

test "a store through a pointer changes the variable" {
    try both(struct {
        pub fn run() !void {
            var n = rt(i32, 1);
            const ptr = rt(*i32, &n);
            ptr.* += 4;
            try expect(n == 5);
        }
    });
}

test "a pointer to a pointer redirects it" {
    try both(struct {
        pub fn run() !void {
            var a: u8 = 1;
            var b: u8 = 2;
            var ptr = &a;
            rt(**u8, &ptr).* = &b;
            ptr.* = 9;
            try expect(a == 1 and b == 9);
        }
    });
}

test "the address of a constant is a const pointer" {
    try both(struct {
        pub fn run() !void {
            const n = rt(u8, 3);
            try expect(@TypeOf(&n) == *const u8);
            try expect((&n).* == 3);
            try expect(&n == &n);
        }
    });
}

test "pointers are equal when they name the same element" {
    try both(struct {
        pub fn run() !void {
            var row = [_]u8{ 0, 0 };
            try expect(&row[1] == &row[rt(usize, 1)]);
            try expect(&row[0] != &row[1]);
        }
    });
}

test "field access looks through one pointer" {
    try both(struct {
        pub fn run() !void {
            var point: struct { x: u8, y: u8 } = .{ .x = 1, .y = 2 };
            const ptr = &point;
            ptr.y = ptr.x + 5;
            try expect(point.y == 6);
            try expect(&ptr.y == &point.y);
        }
    });
}

test "adding to a many-item pointer moves by elements" {
    try both(struct {
        pub fn run() !void {
            const many = rt([*]const u32, &.{ 10, 20, 30, 40 });
            try expect((many + rt(usize, 3))[0] == 40);
            try expect((many + 3 - rt(usize, 2))[0] == 20);
        }
    });
}

test "subtracting pointers counts elements" {
    try both(struct {
        pub fn run() !void {
            var row: [6]u32 = @splat(0);
            const many: [*]u32 = &row;
            try expect((many + rt(usize, 5)) - many == 5);
            try expect(&row[4] - &row[1] == 3);
        }
    });
}

test "a pointer may rest one past the end" {
    try both(struct {
        pub fn run() !void {
            const row = [_]u8{ 1, 2, 3 };
            var cursor: [*]const u8 = &row;
            const end = cursor + row.len;
            var sum: u8 = 0;
            while (cursor != end) : (cursor += 1) sum += cursor[0];
            try expect(sum == 6);
        }
    });
}

test "@intFromPtr and @ptrFromInt round-trip" {
    var row = [_]u16{ 1, 2 };
    const next: *u16 = @ptrFromInt(@intFromPtr(&row[0]) + 2);
    try expect(next.* == 2);
}

test "a fixed address supports arithmetic without being read" {
    try both(struct {
        pub fn run() !void {
            const base: [*]u32 = @ptrFromInt(rt(usize, 0x4000));
            try expect(@intFromPtr(base + 3) == 0x400c);
            try expect(@intFromPtr(&base[1]) == 0x4004);
        }
    });
}

test "a field of a fixed address is at its offset" {
    try both(struct {
        pub fn run() !void {
            const Registers = extern struct { control: u32, status: u32 };
            const device: *Registers = @ptrFromInt(0x8000);
            try expect(@intFromPtr(&device.status) == 0x8004);
        }
    });
}

test "address zero is a null optional pointer" {
    try both(struct {
        pub fn run() !void {
            const ptr: ?*u8 = @ptrFromInt(rt(usize, 0));
            try expect(ptr == null);
            try expect(@intFromPtr(ptr) == 0);
        }
    });
}

test "an allowzero pointer may be zero without being null" {
    try both(struct {
        pub fn run() !void {
            const zero: *allowzero u8 = @ptrFromInt(rt(usize, 0));
            const wrapped: ?*allowzero u8 = zero;
            try expect(wrapped != null);
            try expect(@sizeOf(?*allowzero u8) > @sizeOf(usize));
        }
    });
}

test "volatile accesses reach memory" {
    var n: u32 = 1;
    const port: *volatile u32 = &n;
    port.* = 2;
    port.* += 3;
    try expect(n == 5);
}

test "a load is a snapshot" {
    try both(struct {
        pub fn run() !void {
            var pair = rt([2]u64, .{ 1, 2 });
            const ptr = rt(*[2]u64, &pair);
            const before = ptr.*;
            ptr[0] = 9;
            try expect(before[0] == 1);
        }
    });
}

test "two pointer parameters may alias" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                fn storeThenLoad(a: *u8, b: *u8) u8 {
                    b.* = 1;
                    a.* = 2;
                    return b.*;
                }
            };
            var n: u8 = 0;
            try expect(ops.storeThenLoad(&n, rt(*u8, &n)) == 2);
        }
    });
}

test "a branch can choose the pointer to store through" {
    try both(struct {
        pub fn run() !void {
            var a: u8 = 0;
            var b: u8 = 0;
            (if (rt(bool, false)) &a else &b).* = 4;
            try expect(a == 0 and b == 4);
        }
    });
}

test "the address of a temporary lasts through the block" {
    try both(struct {
        pub fn run() !void {
            const ptr = &(rt(u8, 20) + 1);
            const other = &(rt(u8, 30) + 1);
            try expect(ptr.* == 21 and other.* == 31);
        }
    });
}

test "the generic address space is the default" {
    try expect(*addrspace(.generic) u8 == *u8);
    var n: u8 = 3;
    const same: *addrspace(.generic) u8 = @addrSpaceCast(&n);
    try expect(same.* == 3);
}

test "@prefetch changes nothing" {
    var n = rt(u32, 8);
    @prefetch(&n, .{});
    @prefetch(&n, .{ .rw = .write, .locality = 0, .cache = .data });
    try expect(n == 8);
}

test "the address of a primitive takes its pointee from the result type" {
    const none: *const ?u32 = &null;
    const yes: *const ?bool = &true;
    try expect(none.* == null);
    try expect(yes.*.?);
}
