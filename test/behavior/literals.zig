//! Number, character and string literals, and identifiers.

const support = @import("support.zig");
const both = support.both;
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

test "integer literals have four bases and allow underscores" {
    try expect(0b1010_0101 == 165);
    try expect(0o2_45 == 165);
    try expect(0xA_5 == 1_6_5);
}

test "float literals have decimal and binary exponents" {
    try expect(12.5e-1 == 1.25);
    try expect(0x1.4p+3 == 10.0);
    try expect(0x0.08P0 == 0.03125);
    try expect(1_0.0E0_1 == 100);
}

test "a decimal literal rounds to the nearest float" {
    try expect(@as(u32, @bitCast(@as(f32, 0.1))) == 0x3dcc_cccd);
    try expect(@as(u64, @bitCast(@as(f64, 5e-324))) == 1);
}

test "a character literal is a comptime_int code point" {
    try expect(@TypeOf('k') == comptime_int);
    try expect('ß' == 0xdf);
    try expect('\u{1f9ee}' == 0x1f9ee);
    try expect('\xfe' == 254);
    try expect('\'' == 39);
}

test "each escape is one byte" {
    try expectItems("\n\r\t\\\"\'\x00\x9c", .{ 10, 13, 9, 92, 34, 39, 0, 0x9c });
}

test "a unicode escape in a string is encoded as UTF-8" {
    try expectItems("\u{41}\u{df}\u{20ac}", .{ 0x41, 0xc3, 0x9f, 0xe2, 0x82, 0xac });
    try expect("€".len == 3);
}

test "a string literal points to a constant array that ends in zero" {
    try expect(@TypeOf("wave") == *const [4:0]u8);
    try expect("wave"[rt(usize, 4)] == 0);
    try expect(@TypeOf("") == *const [0:0]u8);
}

test "a multiline string joins lines and has no escapes" {
    const text =
        \\a\n
        \\
        // A comment may stand between the lines.
        \\ "b" // c
    ;
    try expectItems(text, "a\\n\n\n \"b\" // c");
}

test "a dereferenced string is a copy that can change" {
    try both(struct {
        pub fn run() !void {
            var word = "lane".*;
            word[rt(usize, 0)] = 'c';
            try expectItems(word, "cane");
            try expectItems("lane", "lane");
        }
    });
}

test "equal string literals are one value" {
    const a: [*]const u8 = "warp";
    const b: [*]const u8 = "warp";
    try expect(a == b);
}

test "a quoted identifier may be a keyword or hold any text" {
    const @"while" = rt(u8, 2);
    const @"two words" = 3;
    try expect(@"while" * @"two words" == 6);
}

test "a quoted primitive name is an ordinary identifier" {
    const @"u8" = rt(u8, 5);
    const @"true" = false;
    try expect(@"u8" == 5 and !@"true");
}

test "escapes in a quoted identifier name the same thing" {
    const point = .{ .ab = 4 };
    try expect(@field(point, "\x61b") == 4);
}

test "former keywords are plain identifiers" {
    const async = 1;
    const await = 2;
    const usingnamespace = 3;
    try expect(async + await == usingnamespace);
}
