//! `@import` of `.zon` files.

const std = @import("std");
const support = @import("support.zig");
const expect = support.expect;
const expectItems = support.expectItems;
const rt = support.rt;

const Scene = struct {
    name: []const u8,
    size: [2]u16,
    gain: f32,
    mode: enum { draft, final },
    parent: ?u8,
    shapes: []const Shape,
    visible: bool = true,
};
const Shape = union(enum) { dot, circle: u8, box: struct { w: u8, h: u8 = 1 } };
const scene: Scene = @import("fixtures/scene.zon");

test "a result type shapes strings, arrays, floats, enums and optionals" {
    const loaded = rt(Scene, scene);
    try expectItems(loaded.name, "hall\tway");
    try expectItems(loaded.size, .{ 640, 480 });
    try expect(loaded.gain == -1.5 and loaded.mode == .final and loaded.parent == null);
}

test "a list becomes a slice of unions" {
    const shapes = rt([]const Shape, scene.shapes);
    try expect(shapes.len == 3 and shapes[0] == .dot and shapes[1].circle == 7 and shapes[2].box.w == 2);
}

test "omitted fields take their defaults" {
    try expect(scene.visible and scene.shapes[2].box.h == 1);
}

test "without a result type values keep their literal types" {
    const raw = @import("fixtures/scene.zon");
    try expect(@TypeOf(raw.size[0]) == comptime_int);
    try expect(@TypeOf(raw.mode) == @EnumLiteral());
    try expect(raw.shapes.len == 3 and raw.shapes[1].circle == 7);
}

test "one file can be imported at different types" {
    const bytes: [3]u8 = @import("fixtures/list.zon");
    const floats: @Vector(3, f32) = @import("fixtures/list.zon");
    const mixed: struct { u8, f64, ?i32 } = @import("fixtures/list.zon");
    try expectItems(bytes, .{ 1, 16, 97 });
    try expectItems(floats, .{ 1, 16, 97 });
    try expect(mixed[2] == 97);
}

test "a list gains the sentinel of its result type" {
    const list: [3:0]u8 = @import("fixtures/list.zon");
    try expect(list.len == 3 and list[rt(usize, 3)] == 0);
}

test "a result type may be a pointer or an optional" {
    const list: ?*const [3]u16 = @import("fixtures/list.zon");
    try expect(list.?[1] == 16);
}

const literals: struct {
    huge: i128,
    up: f32,
    down: f64,
    none: f16,
    lines: []const u8,
    @"odd name": packed struct { on: bool, level: u7 },
} = @import("fixtures/literals.zon");

test "integers may be huge and negative" {
    try expect(literals.huge == -(1 << 100));
}

test "inf and nan are literals" {
    try expect(literals.up == std.math.inf(f32) and literals.down == -std.math.inf(f64) and literals.none != literals.none);
}

test "multiline strings, quoted names and packed structs are read" {
    try expectItems(literals.lines, "one\ntwo");
    try expect(literals.@"odd name".on and literals.@"odd name".level == 5);
}
