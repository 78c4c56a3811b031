//! Functions that call themselves. SPIR-V has no call stack, so it skips the run-time calls.

const builtin = @import("builtin");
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
    if (support.is_spirv) return error.SkipZigTest;
    try expect(gcd(rt(u32, 84), 120) == 12);
}

test "two functions call each other" {
    if (support.is_spirv) return error.SkipZigTest;
    try expect(isOdd(rt(u8, 7)) and !isEven(rt(u8, 7)));
}

test "recursion works at comptime" {
    try expect(comptime gcd(84, 120) == 12 and isEven(40));
}

test "each call has its own variables" {
    if (support.is_spirv) return error.SkipZigTest;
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
    if (support.is_spirv) return error.SkipZigTest;
    const ops = struct {
        fn descend(n: u8) !u8 {
            if (n == 0) return error.Bottom;
            return try descend(n - 1) + 1;
        }
    };
    try expectError(error.Bottom, ops.descend(rt(u8, 3)));
}

test "a recursive generic function reuses its instance" {
    if (support.is_spirv) return error.SkipZigTest;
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
