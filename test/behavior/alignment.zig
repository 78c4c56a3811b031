//! Sizes, alignments, and the alignment of derived pointers.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const rt = support.rt;

var global_line: u8 align(128) = 0;

test "an integer takes a whole number of its alignment" {
    inline for (.{ u1, u9, u24, u33, u65, u129, i1000 }) |T| {
        try expect(@sizeOf(T) % @alignOf(T) == 0 and @sizeOf(T) * 8 >= @bitSizeOf(T));
    }
    try expect(@sizeOf(u9) == 2 and @sizeOf(u24) == 4 and @sizeOf(u33) == 8);
}

test "@bitSizeOf counts only the bits of the value" {
    try expect(@bitSizeOf(bool) == 1 and @bitSizeOf(f80) == 80);
    try expect(@bitSizeOf(enum(u5) { a }) == 5 and @bitSizeOf(@Vector(3, u3)) == 9);
}

test "an array has the alignment of its element and no other padding" {
    try expect(@alignOf([3]u16) == @alignOf(u16) and @sizeOf([3]u24) == 12);
}

test "@offsetOf agrees with addresses, however fields are ordered" {
    const Loose = struct { a: u8, b: u64, c: u16 };
    var loose: Loose = undefined;
    inline for (.{ "a", "b", "c" }) |name| {
        try expect(@intFromPtr(&@field(loose, name)) - @intFromPtr(&loose) == @offsetOf(Loose, name));
    }
}

test "a local variable has the alignment it asks for" {
    var a: u8 align(64) = 0;
    var b: u8 align(64) = 0;
    try expect(rt(usize, @intFromPtr(&a)) % 64 == 0 and rt(usize, @intFromPtr(&b)) % 64 == 0);
    try expect(@TypeOf(&a) == *align(64) u8);
}

test "a global has the alignment it asks for" {
    try expect(rt(usize, @intFromPtr(&global_line)) % 128 == 0);
    try expect(@TypeOf(&global_line) == *align(128) u8);
}

test "a known constant has the alignment it asks for" {
    const text: [3]u8 align(32) = "abc".*;
    try expect(rt(usize, @intFromPtr(&text)) % 32 == 0);
}

test "an aligned field aligns every element of an array" {
    const Slot = struct { flag: bool, data: u8 align(32) };
    var slots: [2]Slot = undefined;
    try expect(@alignOf(Slot) == 32 and @sizeOf(Slot) == 32);
    try expect(@intFromPtr(&slots[rt(usize, 1)].data) % 32 == 0);
}

test "an optional keeps the alignment of its payload" {
    var slot: ?struct { data: u8 align(32) } = .{ .data = rt(u8, 1) };
    try expect(rt(usize, @intFromPtr(&slot.?.data)) % 32 == 0);
}

test "an underaligned pointer loads and stores" {
    try both(struct {
        pub fn run() !void {
            var bytes: [9]u8 align(8) = @splat(0);
            const n: *align(1) u64 = @ptrCast(&bytes[rt(usize, 1)]);
            n.* = ~@as(u64, 0);
            try expect(bytes[0] == 0 and bytes[8] == 0xff);
        }
    });
}

test "@alignCast raises the alignment of a slice and keeps its length" {
    var bytes: [8]u8 align(8) = @splat(1);
    const strong: []align(4) u8 = @alignCast(rt([]u8, &bytes)[4..]);
    try expect(strong.len == 4);
}

test "a run-time index lowers alignment to that of the stride" {
    var row: [8]u32 align(16) = undefined;
    const many: [*]align(16) u32 = &row;
    try expect(@TypeOf(&many[rt(usize, 1)]) == *align(4) u32);
}

test "a known index keeps as much alignment as its offset allows" {
    var row: [8]u32 align(16) = undefined;
    try expect(@TypeOf(&row[2]) == *align(8) u32);
    try expect(@TypeOf(&row[4]) == *align(16) u32);
}

test "pointer arithmetic keeps as much alignment as its offset allows" {
    var row: [16]u8 align(8) = undefined;
    const many: [*]align(8) u8 = &row;
    try expect(@TypeOf(many + 4) == [*]align(4) u8);
    try expect(@TypeOf(many + rt(usize, 8)) == [*]align(1) u8);
}

test "slicing keeps as much alignment as its start allows" {
    var row: [16]u8 align(8) = undefined;
    try expect(@TypeOf(row[2..4]) == *align(2) [2]u8);
    try expect(@TypeOf(row[0..rt(usize, 4)]) == []align(8) u8);
}

test "a field of an extern struct is as aligned as its offset allows" {
    var record: extern struct { id: u64 align(8), flag: u8 } = undefined;
    try expect(@TypeOf(&record.flag) == *align(8) u8);
}

test "a field of an underaligned struct is underaligned" {
    var record: struct { id: u32 } align(1) = undefined;
    try expect(@TypeOf(&record.id) == *align(1) u32);
}

test "natural and written alignment coerce both ways, also when nested" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u32, 5);
            var plain: *u32 = &n;
            const written: **align(@alignOf(u32)) u32 = &plain;
            const back: **u32 = written;
            try expect(back.*.* == 5);
        }
    });
}
