//! Implicit conversions.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectError = support.expectError;
const expectItems = support.expectItems;
const rt = support.rt;

test "an unsigned integer widens with zeros, also into a signed type" {
    try both(struct {
        pub fn run() !void {
            const n = rt(u8, 0xff);
            try expect(@as(u64, n) == 255);
            try expect(@as(i9, n) == 255);
        }
    });
}

test "a known integer narrows when its value fits" {
    const wide: i64 = 200;
    const byte: u8 = wide;
    try expect(byte == 200);
}

test "an integer coerces to a float that holds all its values" {
    try both(struct {
        pub fn run() !void {
            try expect(@as(f32, rt(u24, 0xffffff)) == 16777215.0);
            try expect(@as(f32, rt(i25, -1 << 24)) == -0x1p24);
            try expect(@as(f16, rt(u11, 2047)) == 2047.0);
            try expect(@as(f64, rt(i32, -7)) == -7.0);
        }
    });
}

test "a known integer of any type coerces to a float that holds it exactly" {
    const n: u64 = 1 << 40;
    const f: f32 = n;
    try expect(f == 0x1p40);
}

test "a known float without fraction coerces to an integer" {
    const n: u8 = 12.0;
    const m: i32 = @as(f32, -3);
    try expect(n == 12 and m == -3);
}

test "a known float narrows when it is exact" {
    const wide: f64 = 0.375;
    const half: f16 = wide;
    try expect(half == 0.375);
}

test "a known integer coerces back to comptime_int" {
    const n: comptime_int = @as(u8, 255);
    try expect(n + 1 == 256);
}

test "a value is widened and wrapped in one step" {
    try both(struct {
        pub fn run() !void {
            const n: anyerror!?u32 = rt(u8, 7);
            try expect(try n == 7);
        }
    });
}

test "an optional error coerces to a larger set" {
    try both(struct {
        pub fn run() !void {
            const any: ?anyerror = rt(?error{Worn}, error.Worn);
            try expect(any.? == error.Worn);
        }
    });
}

test "an error union coerces to one with a larger set" {
    try both(struct {
        pub fn run() !void {
            const wide: error{ A, B }!u8 = rt(error{A}!u8, error.A);
            try expectError(error.A, wide);
        }
    });
}

test "the pointer payload of an error union gains const" {
    try both(struct {
        pub fn run() !void {
            var n: u8 = 9;
            const view: anyerror!*const u8 = rt(error{A}!*u8, &n);
            try expect((try view).* == 9);
        }
    });
}

test "a pointer gains const and loses alignment" {
    try both(struct {
        pub fn run() !void {
            var n: u32 align(16) = rt(u32, 1);
            const weak: *align(1) const u32 = &n;
            try expect(weak.* == 1);
        }
    });
}

test "an array pointer coerces to a slice and a many-item pointer" {
    try both(struct {
        pub fn run() !void {
            var row = rt([2]u8, .{ 1, 2 });
            const slice: []u8 = &row;
            const many: [*]const u8 = &row;
            try expect(slice.len == 2 and many[1] == 2);
        }
    });
}

test "an array pointer coerces to a wrapped slice" {
    try both(struct {
        pub fn run() !void {
            const text: anyerror!?[]const u8 = rt(*const [2]u8, "ok");
            try expectItems((try text).?, "ok");
        }
    });
}

test "a single-item pointer coerces to a pointer to an array of one" {
    try both(struct {
        pub fn run() !void {
            var n = rt(u8, 1);
            const row: *[1]u8 = &n;
            row[0] = 2;
            try expect(n == 2);
        }
    });
}

test "pointers lose a sentinel" {
    try both(struct {
        pub fn run() !void {
            const slice: []const u8 = rt([:0]const u8, "ab");
            const many: [*]const u8 = rt([*:0]const u8, "ab");
            const fixed: *const [2]u8 = "ab";
            try expect(slice.len == 2 and many[1] == fixed[1]);
        }
    });
}

test "single-item and many-item pointers coerce to anyopaque" {
    try both(struct {
        pub fn run() !void {
            var row = [_]u8{ 1, 2 };
            const one: *anyopaque = &row[0];
            const many: ?*const anyopaque = rt([*]u8, &row);
            try expect(many == one);
        }
    });
}

test "an optional pointer gains const and keeps null" {
    try both(struct {
        pub fn run() !void {
            const none: ?*const u8 = rt(?*u8, null);
            const erased: ?*anyopaque = rt(?*u8, null);
            try expect(none == null and erased == null);
        }
    });
}

test "inner pointers gain const behind a const pointer" {
    try both(struct {
        pub fn run() !void {
            var row = [_]u8{ 1, 2 };
            const rows = [_][]u8{&row};
            const view: []const []const u8 = &rows;
            try expect(view[0][1] == 2);
        }
    });
}

test "an array coerces to a vector of wider lanes" {
    try both(struct {
        pub fn run() !void {
            const wide: @Vector(2, i32) = rt([2]i8, .{ -1, 2 });
            try expectItems(wide, .{ -1, 2 });
        }
    });
}

test "an array of errors coerces to a larger set behind a const pointer" {
    try both(struct {
        pub fn run() !void {
            const errors = [_]error{Worn}{error.Worn};
            const any: []const anyerror = &errors;
            try expect(any[0] == error.Worn);
        }
    });
}

test "a function coerces to one with a larger error set" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                fn fail() error{Worn}!u8 {
                    return error.Worn;
                }
            };
            try expectError(error.Worn, rt(*const fn () anyerror!u8, ops.fail)());
        }
    });
}

test "a function coerces to one with stricter pointer parameters" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                fn read(n: *const u8) u8 {
                    return n.*;
                }
            };
            var n: u8 = 4;
            try expect(rt(*const fn (*u8) u8, ops.read)(&n) == 4);
        }
    });
}

test "undefined coerces to any type and can be overwritten" {
    try both(struct {
        pub fn run() !void {
            var slot: anyerror!?f32 = undefined;
            slot = rt(u8, 1);
            try expect(try slot == 1);
        }
    });
}

test "arguments and return values are coerced" {
    try both(struct {
        pub fn run() !void {
            const ops = struct {
                fn widen(n: u16) ?i64 {
                    return n;
                }
            };
            try expect(ops.widen(rt(u8, 200)) == 200);
        }
    });
}

test "the empty literal coerces to arrays, slices and structs with defaults" {
    try both(struct {
        pub fn run() !void {
            const row: [0]u8 = .{};
            const text: [:0]const u8 = &.{};
            const options: struct { n: u8 = 3 } = .{};
            try expect(row.len == 0 and text[0] == 0 and options.n == 3);
        }
    });
}

test "an enum literal coerces to an optional union" {
    try both(struct {
        pub fn run() !void {
            const slot = rt(?union(enum) { idle, busy: u8 }, .idle);
            try expect(slot.? == .idle);
        }
    });
}
