//! Values passed and returned by the C calling convention.

const support = @import("support.zig");
const expect = support.expect;
const rt = support.rt;

/// Sends `value` through a C function that the optimiser cannot see, between arguments that must survive too.
fn echo(comptime T: type, value: T) T {
    const callee = struct {
        fn relay(before: u8, inner: T, after: f64) callconv(.c) T {
            if (before != 1 or after != 2) @trap();
            return inner;
        }
    };
    return rt(*const @TypeOf(callee.relay), callee.relay)(1, value, 2);
}

test "narrow integers and bools keep their value" {
    try expect(echo(i8, -3) == -3 and echo(u16, 0xfffe) == 0xfffe and echo(bool, true));
}

test "128-bit integers are passed whole" {
    try expect(echo(i128, -(1 << 100) + 1) == -(1 << 100) + 1);
}

test "floats of each C width are passed whole" {
    inline for (.{ f32, f64, c_longdouble }) |F| try expect(echo(F, -0.375) == -0.375);
}

test "enums, packed structs and optional pointers travel as integers" {
    try expect(echo(enum(u8) { a, b }, .b) == .b);
    try expect(echo(packed struct(u16) { a: u4, b: u12 }, .{ .a = 1, .b = 2 }).b == 2);
    try expect(echo(?*u8, null) == null);
}

test "structs of bytes of every small size are passed whole" {
    inline for (.{ 1, 2, 3, 5, 8, 9, 15, 16, 17, 33 }) |len| {
        var bytes: [len]u8 = undefined;
        for (&bytes, 1..) |*byte, i| byte.* = @intCast(i);
        const back = echo(extern struct { bytes: [len]u8 }, .{ .bytes = bytes });
        for (back.bytes, 1..) |byte, i| try expect(byte == i);
    }
}

test "structs of floats are passed whole" {
    const back = echo(extern struct { x: f32, y: f32, z: f32 }, .{ .x = 1, .y = 2, .z = 3 });
    try expect(back.x == 1 and back.y == 2 and back.z == 3);
}

test "a struct may split between integer and float registers" {
    const back = echo(extern struct { f: f64, n: i32 }, .{ .f = 0.5, .n = -1 });
    try expect(back.f == 0.5 and back.n == -1);
}

test "an integer and a float may share a register" {
    const back = echo(extern struct { n: u16, f: f32 }, .{ .n = 7, .f = 0.5 });
    try expect(back.n == 7 and back.f == 0.5);
}

test "a struct with an unaligned field is passed whole" {
    const back = echo(extern struct { a: u8, b: u32 align(1) }, .{ .a = 1, .b = 0xa1b2c3d4 });
    try expect(back.a == 1 and back.b == 0xa1b2c3d4);
}

test "an extern union is passed whole" {
    try expect(echo(extern union { f: f64, n: u64 }, .{ .f = 2 }).n == 1 << 62);
}

test "a struct that finds too few registers goes on the stack, and later arguments do not" {
    const Pair = extern struct { a: u64, b: u64 };
    const callee = struct {
        fn check(a: u64, b: u64, c: u64, d: u64, e: u64, pair: Pair, f: u64) callconv(.c) bool {
            return a + b + c + d + e == 15 and pair.a == 6 and pair.b == 7 and f == 8;
        }
    };
    try expect(rt(*const @TypeOf(callee.check), callee.check)(1, 2, 3, 4, 5, .{ .a = 6, .b = 7 }, 8));
}

test "a large struct argument is a copy" {
    const Big = extern struct { row: [8]u64 };
    const callee = struct {
        fn clobber(copy: Big, original: *Big) callconv(.c) u64 {
            original.row[0] = 9;
            return copy.row[0];
        }
    };
    var big: Big = .{ .row = @splat(1) };
    try expect(rt(*const @TypeOf(callee.clobber), callee.clobber)(big, &big) == 1);
}

test "a C function can be called at comptime" {
    const callee = struct {
        fn next(n: c_int) callconv(.c) c_int {
            return n + 1;
        }
    };
    try expect(comptime callee.next(1) == 2);
}
