//! Extern structs and unions, which are laid out as in C.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

const Record = extern struct { kind: u8, id: u32, port: u16 };

test "fields keep their order and are padded to their alignment" {
    try expect(@offsetOf(Record, "kind") == 0 and @offsetOf(Record, "id") == 4 and @offsetOf(Record, "port") == 8);
}

test "the size is rounded up to the largest alignment" {
    try expect(@sizeOf(Record) == 12 and @alignOf(Record) == 4);
}

test "a nested struct keeps its tail padding" {
    const Outer = extern struct { record: Record, last: u8 };
    try expect(@offsetOf(Outer, "last") == 12);
    try expect(@bitOffsetOf(Outer, "last") == 96);
}

test "align(1) removes padding" {
    try both(struct {
        pub fn run() !void {
            const Wire = extern struct { kind: u8, id: u32 align(1) };
            var wires: [2]Wire = @splat(.{ .kind = 1, .id = 0 });
            wires[rt(usize, 0)].id = 0xffff_ffff;
            try expect(@sizeOf(Wire) == 5);
            try expect(wires[1].kind == 1 and wires[0].id == 0xffff_ffff);
        }
    });
}

test "a larger field alignment spreads to the struct" {
    const Padded = extern struct { a: u8, b: u8 align(16) };
    try expect(@offsetOf(Padded, "b") == 16 and @sizeOf(Padded) == 32 and @alignOf(Padded) == 16);
}

test "a zero-length array marks the end and sets the alignment" {
    const Header = extern struct { len: u8, items: [0]u32 };
    try expect(@offsetOf(Header, "items") == 4 and @sizeOf(Header) == 4);
}

test "bytes can be read as an extern struct" {
    try both(struct {
        pub fn run() !void {
            const Pair = extern struct { a: u8, b: [2]u8, c: bool };
            const bytes = rt([4]u8, .{ 9, 8, 7, 1 });
            const pair: *const Pair = @ptrCast(&bytes);
            try expect(pair.a == 9 and pair.b[1] == 7 and pair.c);
        }
    });
}

test "enums and packed structs with a written integer type can be fields" {
    try both(struct {
        pub fn run() !void {
            const Mode = enum(u16) { off, on };
            const Bits = packed struct(u8) { low: u4, high: u4 };
            const Both = extern struct { bits: Bits, mode: Mode };
            const value = rt(Both, .{ .bits = .{ .low = 1, .high = 2 }, .mode = .on });
            try expect(@sizeOf(Both) == 4 and value.bits.high == 2 and value.mode == .on);
        }
    });
}

test "an extern union is as large as its largest field, rounded up" {
    const Any = extern union { bytes: [5]u8, word: u32 };
    try expect(@sizeOf(Any) == 8 and @alignOf(Any) == 4);
}

test "any field of an extern union can be read" {
    try both(struct {
        pub fn run() !void {
            const Pun = extern union { float: f32, bits: u32 };
            try expect(rt(Pun, .{ .float = 2 }).bits == 0x4000_0000);
        }
    });
}

test "a store to a small field of an extern union keeps the other bytes" {
    try both(struct {
        pub fn run() !void {
            const Any = extern union { first: u8, bytes: [3]u8 };
            var any = rt(Any, .{ .bytes = .{ 1, 2, 3 } });
            any.first = 9;
            try expectItems(any.bytes, .{ 9, 2, 3 });
        }
    });
}

test "a struct inside an extern union overlays an array" {
    try both(struct {
        pub fn run() !void {
            const Color = extern union { named: extern struct { r: u8, g: u8 }, lanes: [2]u8 };
            var color = rt(Color, .{ .lanes = .{ 0, 0 } });
            color.named.g = 5;
            color.lanes[0] = 6;
            try expect(color.lanes[1] == 5 and color.named.r == 6);
        }
    });
}

test "a constant extern union with a small active field is emitted whole" {
    const Any = extern union { small: u8, large: u64 };
    const table = [_]Any{ .{ .small = 3 }, .{ .large = 1 << 40 } };
    try expect(table[rt(usize, 0)].small == 3 and table[rt(usize, 1)].large == 1 << 40);
}

test "copying an extern struct keeps its padding" {
    const Padded = extern struct {
        small: u8,
        large: u32,

        noinline fn filled(byte: u8) @This() {
            var item: @This() = undefined;
            @memset(@as(*[8]u8, @ptrCast(&item)), byte);
            return item;
        }
    };
    var copy = Padded.filled(7);
    for (@as(*[8]u8, @ptrCast(&copy))) |byte| try expect(byte == 7);
}
