//! Tuples and comptime fields.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "a tuple holds items of different types" {
    try both(struct {
        pub fn run() !void {
            const row = .{ rt(u8, 1), rt(f32, 2.5), true };
            try expect(row.len == 3);
            try expect(row[0] == 1 and row[1] == 2.5 and row[2]);
        }
    });
}

test "tuple fields are named by their index" {
    try both(struct {
        pub fn run() !void {
            var pair = rt(struct { u8, u16 }, .{ 1, 2 });
            pair.@"0" = 5;
            @field(pair, "1") += 1;
            try expectItems(pair, .{ 5, 3 });
        }
    });
}

test "tuple types are structural" {
    try expect(struct { u8, bool } == struct { u8, bool });
    try expect(struct { u8, bool } != struct { bool, u8 });
    try expect(@TypeOf(.{ rt(u8, 0), rt(bool, true) }) == struct { u8, bool });
}

test "known items of a literal become comptime fields" {
    const row = .{ @as(u64, 7), rt(u8, 1) };
    const attrs = @typeInfo(@TypeOf(row)).@"struct".field_attrs;
    try expect(attrs[0].@"comptime" and !attrs[1].@"comptime");
    try expect(@sizeOf(@TypeOf(row)) == 1);
}

test "a comptime field is known inside a run-time tuple" {
    const row = .{ u16, rt(u8, 200) };
    const doubled = @as(row[0], row[1]) * 2;
    try expect(doubled == 400);
}

test "the value of a comptime field is part of the tuple type" {
    try expect(@TypeOf(.{1}) == @TypeOf(.{1}));
    try expect(@TypeOf(.{1}) != @TypeOf(.{2}));
    try expect(@TypeOf(.{@as(u8, 3)}) == struct { comptime u8 = 3 });
}

test "a tuple coerces to another tuple item by item" {
    try both(struct {
        pub fn run() !void {
            const narrow = .{ rt(u8, 1), 2, null };
            const wide: struct { u32, f32, ?u8 } = narrow;
            try expect(wide[0] == 1 and wide[1] == 2 and wide[2] == null);
        }
    });
}

test "a tuple coerces to an array" {
    try both(struct {
        pub fn run() !void {
            const row = .{ rt(u8, 1), 2, rt(u4, 3) };
            const array: [3]u16 = row;
            try expectItems(array, .{ 1, 2, 3 });
        }
    });
}

test "a pointer to a known tuple coerces to a slice" {
    const row = .{ "ab", "cde" };
    const words: []const []const u8 = &row;
    try expectItems(words[rt(usize, 1)], "cde");
}

test "tuples concatenate without merging their types" {
    try both(struct {
        pub fn run() !void {
            const joined = .{rt(u8, 1)} ++ .{ true, rt(f32, 2) } ++ .{};
            try expect(joined.len == 3 and joined[1]);
            try expect(@TypeOf(joined[2]) == f32);
        }
    });
}

test "a tuple item has an address" {
    try both(struct {
        pub fn run() !void {
            var pair = rt(struct { u8, u32 }, .{ 1, 2 });
            const second = &pair[1];
            second.* = 9;
            try expect((&pair)[1] == 9 and (&pair).len == 2);
        }
    });
}

test "inline for visits each item with its own type" {
    try both(struct {
        pub fn run() !void {
            var bits: usize = 0;
            inline for (.{ rt(u3, 0), rt(f16, 0), rt(bool, true) }) |item| bits += @bitSizeOf(@TypeOf(item));
            try expect(bits == 20);
        }
    });
}

test "inline for can change a tuple through a pointer" {
    try both(struct {
        pub fn run() !void {
            var pair = rt(struct { u8, f32 }, .{ 1, 1.5 });
            inline for (&pair) |*item| item.* *= 2;
            try expect(pair[0] == 2 and pair[1] == 3);
        }
    });
}

test "tuples nest" {
    try both(struct {
        pub fn run() !void {
            var nested: struct { u8, struct { bool, [2]u8 } } = .{ 1, .{ true, .{ 2, rt(u8, 3) } } };
            nested[1][1][0] = 7;
            try expectItems(nested[1][1], .{ 7, 3 });
        }
    });
}

test "the empty literal is an empty tuple" {
    const none = .{};
    try expect(none.len == 0);
    try expect(@typeInfo(@TypeOf(none)).@"struct".is_tuple);
    try expect(@TypeOf(none) == @Tuple(&.{}));
}

test "a comptime field of a struct takes no room" {
    const Tagged = struct { comptime version: u64 = 3, data: u8 };
    const tagged = rt(Tagged, .{ .data = 1 });
    const row: [tagged.version]u8 = @splat(tagged.data);
    try expect(row.len == 3 and @sizeOf(Tagged) == 1);
}

test "a comptime field may be given the value it already has" {
    try both(struct {
        pub fn run() !void {
            const Tagged = struct { comptime version: u8 = 3, data: u8 };
            var tagged: Tagged = .{ .version = 3, .data = rt(u8, 1) };
            tagged.version = 3;
            try expect(tagged.data == 1);
        }
    });
}

test "a comptime field does not make its struct comptime-only" {
    const Buffer = struct { comptime Item: type = u32, count: u8 };
    const buffer = rt(Buffer, .{ .count = 2 });
    try expect(buffer.count * @sizeOf(buffer.Item) == 8);
}

test "a comptime field has an address" {
    try both(struct {
        pub fn run() !void {
            const row = .{ rt(u8, 1), @as(u32, 44) };
            const field = &row[1];
            try expect(field.* == 44);
        }
    });
}

test "an anonymous struct passes known fields through anytype" {
    const ops = struct {
        fn fill(options: anytype) [options.len]u8 {
            return @splat(options.value);
        }
    };
    try expectItems(ops.fill(.{ .len = 2, .value = rt(u8, 6) }), .{ 6, 6 });
}

test "a tuple with comptime fields coerces to one without" {
    try both(struct {
        pub fn run() !void {
            const pair: struct { u8, []const u8 } = .{ 1, "a" };
            var copy = pair;
            copy[1] = rt([]const u8, "bc");
            try expect(copy[1].len == 2);
        }
    });
}

test "a tuple coerces to a vector" {
    try both(struct {
        pub fn run() !void {
            const row = .{ rt(u8, 1), 2 };
            const v: @Vector(2, u16) = row;
            try expectItems(v, .{ 1, 2 });
        }
    });
}

test "a tuple is returned inside an error union" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                fn split(n: u8) !struct { u8, u8 } {
                    if (n == 0) return error.Zero;
                    return .{ n / 10, n % 10 };
                }
            };
            const tens, const ones = try ops.split(rt(u8, 47));
            try expect(tens == 4 and ones == 7);
        }
    });
}
