//! The same formats through `gpu.print` and through Zig's own formatter. Both must print the same.

const std = @import("std");
const gpu = @import("gpu");

const Colour = enum(u8) { red, green, _ };
const Shape = union(enum) { dot, circle: f32 };
const Point = struct { x: i32, y: ?u8, colour: Colour };
const Ratio = struct {
    of: u32,

    pub fn format(ratio: Ratio, writer: *std.Io.Writer) !void {
        try writer.print("1:{d}", .{ratio.of});
    }
};

fn report(comptime print: anytype, one: u32) void {
    const n: i32 = @intCast(one * 255);
    const x: f32 = @floatFromInt(one * 10);
    print("plain {{text}} ü\n", .{});
    print("{} {d} {x} {X} {b} {o} {c} {u}\n", .{ n, -n, n, n, n, n, @as(u8, @intCast(one + 64)), @as(u21, @intCast(one + 0x20ab)) });
    print("[{d:6}] [{d:<6}] [{d:^7}] [{x:0>8}] [{d:*>6}] [{d:05}]\n", .{ one, one, one, one * 255, -n, one });
    print("{} {} {} {}\n", .{ @as(u128, one) << 100, -(@as(i70, one) << 68), @as(i3, @intCast(one)) - 3, 1 << 80 });
    print("{} {d:.2} {e} {e:.1} {d:9.3} {} {}\n", .{ x / 3, x / 3, x * 1e20, x / 7, -x, @as(f64, x) / 3, @as(f16, @floatCast(x)) / 4 });
    print("{} {} {} {d}\n", .{ x / 0.0, -x / 0.0, @as(f128, x) / 8, 1.5 });
    const text: []const u8 = "hello, world"[0 .. 4 + one];
    const terminated: [*:0]const u8 = "many";
    print("{s} [{s:>8}] {x} {s} {s}{s}\n", .{ text, text, text, terminated, "literal", "" });
    print("{1} {0} {1}\n", .{ one == 1, {} });
    print("{[b]s} {[a]d:3}\n", .{ .a = one, .b = "named" });

    const green: Colour = @fromBackingInt(@intCast(one));
    print("{} {t} {d} {} {}\n", .{ green, green, green, @as(Colour, @fromBackingInt(@intCast(one + 8))), .literal });
    const failed: anyerror!u32 = if (one == 1) error.Oops else one;
    print("{!} {!d} {t} {?} {?x}\n", .{ failed, @as(anyerror!u32, one), error.Other, @as(?u32, null), @as(?i32, n) });
    const point: Point = .{ .x = -n, .y = null, .colour = green };
    print("{any} {any} {any} {t}\n", .{ point, &point, Shape{ .circle = x }, @as(Shape, .dot) });
    print("{any} {any} {d} {any} {}\n", .{ [_]u32{ one, 2 }, text[0 .. one - 1], @Vector(2, f32){ x, 0.5 }, .{ one, true }, u8 });
    print("{f} {?f} {B:.1} {Bi} {b64} {q}\n", .{ Ratio{ .of = one }, @as(?Ratio, .{ .of = 7 }), one * 1500, one << 20, text, text });
}

fn run(seed: u32) callconv(.kernel) void {
    report(gpu.print, seed / 3);
}

comptime {
    if (@import("builtin").target.os.tag != .linux) @export(&run, .{ .name = "run" });
}

pub fn main() void {
    report(std.debug.print, 1);
}
