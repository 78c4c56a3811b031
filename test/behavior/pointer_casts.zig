//! Builtins that change the type of a pointer.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "@ptrCast views an integer as bytes in target order" {
    try both(struct {
        pub fn run() !void {
            const word = rt(u32, 0x0a0b0c0d);
            const bytes: *const [4]u8 = @ptrCast(&word);
            try expect(bytes[0] == if (support.is_little_endian) 0x0d else 0x0a);
        }
    });
}

test "a store through a cast pointer changes the original" {
    try both(struct {
        pub fn run() !void {
            var f = rt(f32, 1);
            @as(*u32, @ptrCast(&f)).* |= 1 << 31;
            try expect(f == -1);
        }
    });
}

test "a pointer survives a trip through anyopaque" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u64, 77);
            const erased = rt(*anyopaque, &n);
            const back: *u64 = @ptrCast(@alignCast(erased));
            try expect(back.* == 77);
        }
    });
}

test "@ptrCast of a slice to smaller elements scales the length up" {
    try both(struct {
        pub fn run() !void {
            const bytes: []const u8 = @ptrCast(rt([]const u32, &.{ 0, 0xffff_ffff }));
            try expect(bytes.len == 8);
            try expect(bytes[3] == 0 and bytes[4] == 0xff);
        }
    });
}

test "@ptrCast of a slice to larger elements scales the length down" {
    try both(struct {
        pub fn run() !void {
            const pairs: []const [2]u8 = @ptrCast(rt([]const u8, "abcdef"));
            try expect(pairs.len == 3);
            try expectItems(pairs[2], "ef");
        }
    });
}

test "@ptrCast turns a single-item pointer into a slice" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u32, 0);
            const bytes: []u8 = @ptrCast(&n);
            @memset(bytes, 0x11);
            try expect(bytes.len == 4);
            try expect(n == 0x1111_1111);
        }
    });
}

test "@ptrCast turns a slice into a many-item pointer" {
    try both(struct {
        pub fn run() !void {
            const many: [*]const i8 = @ptrCast(rt([]const u8, "\xff\x01"));
            try expect(many[0] == -1);
        }
    });
}

test "@ptrCast can add a sentinel" {
    try both(struct {
        pub fn run() !void {
            const text: [:0]const u8 = @ptrCast(rt([]const u8, "ab"));
            try expect(text.len == 2 and text[2] == 0);
        }
    });
}

test "@ptrCast keeps null" {
    try both(struct {
        pub fn run() !void {
            const cast: ?*const i8 = @ptrCast(rt(?*const u8, null));
            try expect(cast == null);
        }
    });
}

test "@ptrCast unwraps an optional pointer" {
    try both(struct {
        pub fn run() !void {
            const n: u8 = 255;
            const cast: *const i8 = @ptrCast(rt(?*const u8, &n));
            try expect(cast.* == -1);
        }
    });
}

test "@constCast needs no result type" {
    try both(struct {
        pub fn run() !void {
            var n: u8 = 1;
            const writable = @constCast(rt(*const u8, &n));
            writable.* = 2;
            try expect(@TypeOf(writable) == *u8);
            try expect(n == 2);
        }
    });
}

test "@constCast keeps the length of a slice" {
    try both(struct {
        pub fn run() !void {
            var row = [_]u8{ 1, 2 };
            const writable = @constCast(rt([]const u8, &row));
            writable[1] = 5;
            try expectItems(writable, .{ 1, 5 });
        }
    });
}

test "@volatileCast removes only volatile" {
    const n: u8 = 4;
    const plain = @volatileCast(rt(*const volatile u8, &n));
    try expect(@TypeOf(plain) == *const u8);
    try expect(plain.* == 4);
}

test "nested pointer casts act as one" {
    var n: u32 = 6;
    const weak = rt(*const volatile anyopaque, &n);
    const strong: *u32 = @ptrCast(@alignCast(@constCast(@volatileCast(weak))));
    strong.* += 1;
    try expect(n == 7);
}

test "an extern struct shares its address with its first field" {
    try both(struct {
        pub fn run() !void {
            const Header = extern struct { kind: u16 };
            const Message = extern struct { header: Header, size: u16 };
            var message: Message = .{ .header = .{ .kind = 1 }, .size = rt(u16, 40) };
            const whole: *Message = @ptrCast(&message.header);
            try expect(whole.size == 40);
        }
    });
}

test "@fieldParentPtr recovers a struct from any field" {
    try both(struct {
        pub fn run() !void {
            const Job = struct { id: u8, cost: u32, done: bool };
            var job: Job = .{ .id = 1, .cost = 2, .done = false };
            const from_cost: *Job = @fieldParentPtr("cost", rt(*u32, &job.cost));
            const from_done: *Job = @alignCast(@fieldParentPtr("done", rt(*bool, &job.done)));
            try expect(from_cost == &job and from_done == &job);
        }
    });
}

test "@fieldParentPtr climbs two levels" {
    try both(struct {
        pub fn run() !void {
            const Inner = struct { pad: u32, link: u32 };
            const Outer = struct { id: u32, inner: Inner };
            const outer: Outer = .{ .id = rt(u32, 9), .inner = .{ .pad = 0, .link = 0 } };
            const inner: *const Inner = @fieldParentPtr("link", &outer.inner.link);
            const found: *const Outer = @fieldParentPtr("inner", inner);
            try expect(found.id == 9);
        }
    });
}

test "@fieldParentPtr recovers a tagged union" {
    try both(struct {
        pub fn run() !void {
            const Value = union(enum) { small: u8, large: u32 };
            var value = rt(Value, .{ .large = 5 });
            const found: *Value = @fieldParentPtr("large", &value.large);
            try expect(found.* == .large);
        }
    });
}

test "@fieldParentPtr recovers a packed struct from a bit pointer" {
    try both(struct {
        pub fn run() !void {
            const Bits = packed struct { low: u3, high: u13 };
            var bits = rt(Bits, .{ .low = 5, .high = 1 });
            const found: *Bits = @fieldParentPtr("high", &bits.high);
            try expect(found.low == 5);
        }
    });
}

test "@fieldParentPtr names a tuple field by its index" {
    try both(struct {
        pub fn run() !void {
            const Pair = struct { u16, u16 };
            var pair = rt(Pair, .{ 3, 4 });
            const found: *Pair = @fieldParentPtr("1", &pair[1]);
            try expect(found[0] == 3);
        }
    });
}

test "checked arithmetic on the address of a constant leads to its other elements" {
    const data = struct {
        const values = [_]u32{ 10, 20, 30 };
    };
    const last: *const u32 = @ptrFromInt(@intFromPtr(&data.values) + 8);
    try expect(last.* == 30);
}
