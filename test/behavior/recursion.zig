//! Functions that call themselves.

const builtin = @import("builtin");
const std = @import("std");
const support = @import("support.zig");
const expect = support.expect;
const expectError = support.expectError;
const rt = support.rt;

fn gcd(a: u32, b: u32) u32 {
    return if (b == 0) a else gcd(b, a % b);
}

fn isEven(n: u8) bool {
    return n == 0 or isOdd(n - 1);
}

fn isOdd(n: u8) bool {
    return n != 0 and isEven(n - 1);
}

test "a function calls itself" {
    try expect(gcd(rt(u32, 84), 120) == 12);
}

test "two functions call each other" {
    try expect(isOdd(rt(u8, 7)) and !isEven(rt(u8, 7)));
}

test "recursion works at comptime" {
    try expect(comptime gcd(84, 120) == 12 and isEven(40));
}

test "each call has its own variables" {
    const ops = struct {
        fn sum(depth: u8, parent: *const u8) u8 {
            var mine = depth;
            _ = &mine;
            return if (depth == 0) parent.* else sum(depth - 1, &mine) + parent.*;
        }
    };
    try expect(ops.sum(rt(u8, 3), &10) == 16);
}

test "a recursive function infers its error set" {
    const ops = struct {
        fn descend(n: u8) !u8 {
            if (n == 0) return error.Bottom;
            return try descend(n - 1) + 1;
        }
    };
    try expectError(error.Bottom, ops.descend(rt(u8, 3)));
}

test "a recursive generic function reuses its instance" {
    const ops = struct {
        fn power(comptime T: type, base: T, n: u8) T {
            return if (n == 0) 1 else base * power(T, base, n - 1);
        }
    };
    try expect(ops.power(f32, 1.5, rt(u8, 2)) == 2.25);
}

test "recursion on a comptime parameter ends in distinct instances" {
    const ops = struct {
        fn total(comptime n: u8, step: u8) u8 {
            return if (n == 0) 0 else step + total(n - 1, step);
        }
    };
    try expect(ops.total(5, rt(u8, 3)) == 15);
}

test "a forced tail call does not grow the stack" {
    // WebAssembly's tail calls are an optional feature.
    if (support.is_gpu or comptime builtin.target.cpu.arch.isWasm()) return error.SkipZigTest;
    const ops = struct {
        fn count(left: u32, sum: u32) u32 {
            if (left == 0) return sum;
            return @call(.always_tail, count, .{ left - 1, sum + 2 });
        }
    };
    try expect(ops.count(rt(u32, 2_000_000), 0) == 4_000_000);
}

test "values of every kind outlast a recursive call" {
    const ops = struct {
        const Result = struct { wide: u128, lanes: @Vector(3, u8), is_odd: bool };

        fn build(n: u8, scale: f32, label: []const u8) Result {
            if (n == 0) return .{ .wide = 1, .lanes = @splat(0), .is_odd = false };
            const wide = @as(u128, n) << 100;
            const lanes: @Vector(3, u8) = .{ n, label[0], @intFromFloat(scale) };
            const below = build(n - 1, scale * 2, label[1..]);
            return .{ .wide = below.wide + wide, .lanes = below.lanes + lanes, .is_odd = below.is_odd != (label.len != 0) };
        }
    };
    const result = ops.build(rt(u8, 3), 1, "\x01\x02\x04");
    try expect(result.wide == (6 << 100) + 1 and result.is_odd);
    try expect(@reduce(.And, result.lanes == @Vector(3, u8){ 6, 7, 7 }));
}

test "a variable of a recursive function keeps its alignment" {
    const ops = struct {
        fn misalignment(n: u8) usize {
            var block: [5]u8 align(64) = @splat(n);
            const address = rt(usize, @intFromPtr(&block));
            return if (n == 0) address % 64 else misalignment(n - 1) + address % 64 + block[4] - n;
        }
    };
    try expect(ops.misalignment(rt(u8, 3)) == 0);
}

test "recursion goes through pointers, and from one cycle into another" {
    const Node = struct {
        visit: *const fn (*const @This()) u32,
        children: []const @This() = &.{},

        fn leaf(_: *const @This()) u32 {
            return gcd(rt(u32, 12), 18);
        }

        fn branch(node: *const @This()) u32 {
            var sum: u32 = 1;
            for (node.children) |*child| sum += child.visit(child);
            return sum;
        }
    };
    const leaf: Node = .{ .visit = Node.leaf };
    const root: Node = .{ .visit = Node.branch, .children = &.{ leaf, .{ .visit = Node.branch, .children = &.{ leaf, leaf } } } };
    const start = rt(*const Node, &root);
    try expect(start.visit(start) == 20);
}

test "an arena over an arena" {
    var bytes: [2048]u8 = undefined;
    var fixed: std.heap.FixedBufferAllocator = .init(&bytes);
    var outer: std.heap.ArenaAllocator = .init(fixed.allocator());
    var inner: std.heap.ArenaAllocator = .init(outer.allocator());
    const copy = try inner.allocator().dupe(u8, rt([]const u8, "nested"));
    try expect(copy.len == 6 and copy[5] == 'd');
}
