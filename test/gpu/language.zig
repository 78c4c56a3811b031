//! Control flow, names and numbers that LLVM's GPU back ends cannot take as they are.

const std = @import("std");
const check = @import("check.zig");
const expect = check.expect;

fn collatz(start: u32) u32 {
    var n = start;
    var steps: u32 = 0;
    return state: switch (@as(enum { look, even, odd }, .look)) {
        .look => if (n == 1) steps else continue :state if (n % 2 == 0) .even else .odd,
        .even, .odd => |kind| {
            n = if (kind == .even) n / 2 else 3 * n + 1;
            steps += 1;
            continue :state .look;
        },
    };
}

fn fibonacci(n: u32) u32 {
    return if (n < 2) n else fibonacci(n - 1) + fibonacci(n - 2);
}

fn half(n: u32) error{Odd}!u32 {
    return if (n % 2 == 0) n / 2 else error.Odd;
}

fn Adder(comptime name: []const u8) type {
    return struct {
        var @"the total": u32 = name.len;
        noinline fn @"+"(x: u32) u32 {
            return x + @as(*volatile u32, &@"the total").*;
        }
    };
}

noinline fn @"a b"(x: u32) u32 {
    return x + 1;
}

noinline fn a_b(x: u32) u32 {
    return x + 2;
}

noinline fn @"a$b"(x: u32) u32 {
    return x + 3;
}

noinline fn @"0"(x: u32) u32 {
    return x + 4;
}

const table = [_]*const fn (u32) u32{ collatz, fibonacci, @"a b", a_b, @"a$b", @"0", Adder("ü").@"+", Adder("\"\n%").@"+" };

fn numbers(one: u32) void {
    const wide = @as(u256, one) << 200 | 12345;
    expect(wide / (wide >> 100) == 1 << 100 and wide % (@as(u256, one) << 20) == 12345, "u256");
    const big = -(@as(i128, one) << 100);
    expect(@as(f64, @floatFromInt(big)) == -0x1p100 and @as(f32, @floatFromInt(big)) == -0x1p100, "i128 to float");
    expect(@as(i128, @intFromFloat(@as(f64, one) * -0x1p100)) == big, "float to i128");
    expect(@as(i3, @intCast(one + 2)) +% 1 == -4 and @as(u24, @intCast(one)) -% 2 == 0xff_ffff, "odd widths");
    inline for (.{ f16, f32, f64, f80, f128 }) |T| {
        const x: T = @floatFromInt(one + 6);
        expect(@rem(x, 2.5) == 2 and @mod(-x, 2.5) == 0.5 and @sqrt(x * x) == x, "exact results of " ++ @typeName(T));
        expect(@floor(x / 2) == 3 and @round(x / 2) == 4 and @mulAdd(T, x, x, 1) == 50, "rounding of " ++ @typeName(T));
        if (@bitSizeOf(T) > 64) continue;
        expect(@abs(@sin(x) - 0.657) < 0.002 and @abs(@log(@exp(x)) - 7) < 0.01, "functions of " ++ @typeName(T));
    }
}

export fn run(one: u32, passed: *u32) callconv(.kernel) void {
    var results: [table.len]u32 = undefined;
    for (&results, 0..) |*result, index| result.* = table[index * one](7);
    expect(std.mem.eql(u32, &results, &.{ 16, 13, 8, 9, 10, 11, 9, 10 }), "calls through a table");
    if (half(one)) |_| @panic("no error") else |err| expect(std.mem.eql(u8, @errorName(err), "Odd"), "an error's name");
    numbers(one);
    check.finish(passed);
}

/// The same body as `twin`, and neither may become a call of the other.
export fn single(passed: *u32) callconv(.kernel) void {
    check.finish(passed);
}

export fn twin(passed: *u32) callconv(.kernel) void {
    check.finish(passed);
}

comptime {
    @export(&twin, .{ .name = "alias" });
    @export(&twin, .{ .name = "weak_alias", .linkage = .weak });
}
