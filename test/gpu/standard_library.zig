//! The same code as a kernel and as a program. Both must print the same.

const std = @import("std");
const gpu = @import("gpu");

fn report(comptime print: anytype, seed: u32) void {
    var generator: std.Random.DefaultPrng = .init(seed);
    const random = generator.random();
    var numbers: [40]i16 = undefined;
    for (&numbers) |*number| number.* = random.intRangeAtMost(i16, -999, 999);
    print("random: {any} {d} {}\n", .{ numbers[0..8], random.float(f64), random.boolean() });

    var again = numbers;
    std.sort.pdq(i16, &numbers, {}, std.sort.asc(i16));
    std.mem.sort(i16, &again, {}, std.sort.desc(i16));
    print("sort: {any} {any}\n", .{ numbers, again });

    const z: std.math.Complex(f32) = .init(@floatFromInt(seed), 0.75);
    const w = std.math.complex.sqrt(std.math.complex.exp(z).mul(z.conjugate()).div(.init(2, 1)));
    print("complex: {d:.4} {d:.4} {d:.4}\n", .{ w.re, w.im, std.math.complex.arg(w) });

    var buffer: [100]u8 = undefined;
    const text = std.fmt.bufPrint(&buffer, "{d:>5}|{x}|{s}|{e}|{any}", .{
        numbers[0], seed * 255, "zig", @as(f64, seed) / 3, numbers[1..3],
    }) catch unreachable;
    print("bufPrint: {s}\n", .{text});

    inline for (.{ std.crypto.hash.sha2.Sha256, std.crypto.hash.sha2.Sha512 }) |Hash| {
        var digest: [Hash.digest_length]u8 = undefined;
        Hash.hash(text, &digest, .{});
        print("sha2: {x}\n", .{digest});
    }
}

fn run(seed: u32) callconv(.kernel) void {
    report(gpu.print, seed);
}

comptime {
    if (@import("builtin").target.os.tag != .linux) @export(&run, .{ .name = "run" });
}

pub fn main() void {
    report(std.debug.print, 3);
}
