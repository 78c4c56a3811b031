//! `@memcpy`, `@memmove` and `@memset`.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "@memcpy copies between slices of run-time length" {
    try both(struct {
        pub fn run() !void {
            var row: [4]u8 = @splat('.');
            @memcpy(row[1..rt(usize, 3)], rt([]const u8, "ab"));
            try expectItems(row, ".ab.");
        }
    });
}

test "@memcpy takes its length from the destination when the source has none" {
    try both(struct {
        pub fn run() !void {
            var row: [2]u8 = undefined;
            @memcpy(&row, rt([*]const u8, "wxyz"));
            try expectItems(row, "wx");
        }
    });
}

test "@memcpy takes its length from the source when the destination has none" {
    try both(struct {
        pub fn run() !void {
            var row: [3]u8 = @splat('.');
            @memcpy(rt([*]u8, &row), "ab");
            try expectItems(row, "ab.");
        }
    });
}

test "@memcpy counts elements, not bytes" {
    try both(struct {
        pub fn run() !void {
            var row: [3]u64 = @splat(0);
            @memcpy(row[0..rt(usize, 2)], &[_]u64{ 1 << 40, 1 << 50 });
            try expectItems(row, .{ 1 << 40, 1 << 50, 0 });
        }
    });
}

test "@memcpy leaves the sentinel of its source behind" {
    try both(struct {
        pub fn run() !void {
            var row: [3]u8 = @splat('.');
            @memcpy(row[0..2], "ab");
            try expectItems(row, "ab.");
        }
    });
}

test "@memcpy copies between adjacent parts of one array" {
    try both(struct {
        pub fn run() !void {
            var row = [_]u8{ 1, 2, 3, 4 };
            @memcpy(row[2..], row[0..2]);
            try expectItems(row, .{ 1, 2, 1, 2 });
        }
    });
}

test "a length of zero touches nothing" {
    try both(struct {
        pub fn run() !void {
            var row = [_]u8{7};
            const none = row[0..rt(usize, 0)];
            @memcpy(none, "");
            @memmove(none, none);
            @memset(none, 0);
            try expect(row[0] == 7);
        }
    });
}

test "@memcpy copies comptime-only elements" {
    comptime var types: [2]type = undefined;
    comptime @memcpy(&types, &[_]type{ u8, bool });
    try expect(types[1] == bool);
}

test "@memmove shifts an overlapping range up" {
    try both(struct {
        pub fn run() !void {
            var row = [_]u16{ 1, 2, 3, 4 };
            @memmove(row[1..], row[0..rt(usize, 3)]);
            try expectItems(row, .{ 1, 1, 2, 3 });
        }
    });
}

test "@memmove shifts an overlapping range down" {
    try both(struct {
        pub fn run() !void {
            var row = [_]u16{ 1, 2, 3, 4 };
            @memmove(row[0..3], row[rt(usize, 1)..]);
            try expectItems(row, .{ 2, 3, 4, 4 });
        }
    });
}

test "@memset fills only its range" {
    try both(struct {
        pub fn run() !void {
            var row: [5]u8 = @splat(0);
            @memset(row[1..rt(usize, 4)], rt(u8, 9));
            try expectItems(row, .{ 0, 9, 9, 9, 0 });
        }
    });
}

test "@memset repeats a value whose bytes differ" {
    try both(struct {
        pub fn run() !void {
            var row: [3]u32 = undefined;
            @memset(&row, 0x0102_0304);
            try expect(row[2] == 0x0102_0304);
            @memset(&row, rt(u32, 0xff00));
            try expect(row[1] == 0xff00);
        }
    });
}

test "@memset repeats an aggregate" {
    try both(struct {
        pub fn run() !void {
            var spans: [3]struct { start: u8, name: []const u8 } = undefined;
            @memset(&spans, .{ .start = rt(u8, 2), .name = "gap" });
            try expect(spans[2].start == 2);
            try expectItems(spans[1].name, "gap");
        }
    });
}

test "@memset coerces its value to the element type" {
    try both(struct {
        pub fn run() !void {
            var slots: [2]?u16 = undefined;
            @memset(&slots, rt(u8, 4));
            try expect(slots[1] == 4);
            @memset(&slots, null);
            try expect(slots[0] == null);
        }
    });
}

test "@memset fills elements narrower than a byte" {
    try both(struct {
        pub fn run() !void {
            var flags: [3]bool = undefined;
            var small: [2]i3 = undefined;
            @memset(&flags, rt(bool, true));
            @memset(&small, rt(i3, -2));
            try expectItems(flags, .{ true, true, true });
            try expectItems(small, .{ -2, -2 });
        }
    });
}

test "@memset keeps the sentinel" {
    try both(struct {
        pub fn run() !void {
            var text = "abc".*;
            @memset(&text, '-');
            try expect(text[2] == '-' and text[rt(usize, 3)] == 0);
        }
    });
}
