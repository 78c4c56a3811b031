//! Coercions between types that look alike but are stored differently.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "a null optional pointer becomes the payload of a second optional" {
    try both(struct {
        pub fn run() !void {
            const outer: ??*u8 = rt(?*u8, null);
            try expect(outer != null and outer.? == null);
        }
    });
}

test "a null optional pointer becomes a present pointer that allows zero" {
    const outer: ?*allowzero u8 = rt(?*u8, null);
    try expect(@intFromPtr(outer.?) == 0);
}

test "a run-time tag becomes a union whose fields have one value each" {
    try both(struct {
        pub fn run() !void {
            const Tag = enum { empty, zero };
            const Padded = union(Tag) { empty: void, zero: u0 align(8) };
            const value: Padded = rt(Tag, .zero);
            try expect(value == .zero and value.zero == 0);
        }
    });
}

test "sentinels are dropped and added between arrays and vectors" {
    try both(struct {
        pub fn run() !void {
            const lanes: @Vector(2, f32) = rt([2:0]u8, .{ 1, 2 });
            try expectItems(lanes, .{ 1, 2 });
            const array: [2:7]u16 = rt(@Vector(2, u8), .{ 3, 4 });
            try expectItems(array, .{ 3, 4 });
            try expect(array[2] == 7);
        }
    });
}

test "a pointer to a tuple becomes a slice of converted copies" {
    try both(struct {
        pub fn run() !void {
            const tuple = .{ rt(u8, 1), 300, rt(u4, 2) };
            const slice: [:0]const u16 = &tuple;
            try expectItems(slice, .{ 1, 300, 2 });
            try expect(slice[3] == 0);
        }
    });
}

test "a negative integer is extended to the address of a C pointer" {
    const pointer: [*c]u8 = rt(i8, -1);
    try expect(@intFromPtr(pointer) == ~@as(usize, 0));
}
