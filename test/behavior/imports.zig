//! `@import` of Zig files, `@embedFile` and `@src`.

const support = @import("support.zig");
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

const Meter = @import("fixtures/Meter.zig");

test "a file with fields is a struct" {
    var meter: Meter = .{};
    meter.add(rt(u32, 4));
    try expect(meter.total == 4);
}

test "different paths to one file give one type" {
    try expect(@import("./fixtures/../fixtures/Meter.zig") == Meter);
}

test "files may import each other" {
    try expect(Meter.Importer == @This());
}

test "only the public declarations of a file are visible" {
    try expect(@hasDecl(Meter, "add") and !@hasDecl(Meter, "step"));
}

test "every file sees the same std and builtin" {
    try expect(Meter.standard == @import("std"));
    try expect(@import("builtin").is_test);
}

test "@embedFile gives the bytes as a string literal" {
    const text = @embedFile("fixtures/greeting.txt");
    try expect(@TypeOf(text) == *const [12:0]u8);
    try expectItems(text, "hello, \\n!\"\n");
}

test "@embedFile keeps bytes that are not text" {
    const bytes = @embedFile("fixtures/bytes.bin");
    try expectItems(bytes, .{ 0xef, 0xbb, 0xbf, 0, 0xff, '\r', '\n' });
    try expect(bytes[rt(usize, 4)] == 0xff);
}

test "an empty file embeds as an empty string" {
    try expect(@embedFile("fixtures/empty.txt").len == 0);
}

test "the path of @embedFile is relative to its file and may be computed" {
    try expect(Meter.greeting == @embedFile("fixtures/" ++ "greeting.txt"));
}

test "@src names the function and the file" {
    const at = Meter.location();
    try expectItems(at.fn_name, "location");
    try expectItems(at.file[at.file.len - "Meter.zig".len ..], "Meter.zig");
}

test "@src counts lines and columns from one" {
    const first = @src();
    const next = @src();
    try expect(next.line == first.line + 1);
    try expect(first.column == 19);
}
