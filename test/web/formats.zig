//! Prints in every format. The simulator's text is the measure.

const gpu = @import("gpu");

export fn show(words: []const u64) callconv(.kernel) void {
    const word = words[@workGroupId(0)];
    const signed: i37 = @bitCast(@as(u37, @truncate(word)));
    const byte: u8 = @truncate(word);
    gpu.print("{{{}}} {x} {X:0>20} {b:<9}|{o:*^7} {:5} {:05}\n", .{ word, signed, word, byte, byte, signed, byte });
    gpu.print("{c:3} {u} {}\n", .{ 'a' + byte % 16, @as(u21, @truncate(word)), @as(i128, signed) << 80 });

    const half: f16 = @bitCast(@as(u16, @truncate(word >> 48)));
    const single: f32 = @bitCast(@as(u32, @truncate(word >> 32)));
    const double: f64 = @bitCast(word);
    const extended: f80 = @bitCast(@as(u80, word >> 48) << 64 | @as(u64, @intFromBool(word << 1 >> 49 != 0)) << 63 | word << 16 >> 1);
    const quad: f128 = @bitCast(@as(u128, word) << 64);
    gpu.print("{} {d:.2} {} {d:9.0} {e:.3} {e} {E:.0} {e} {e}\n", .{ half, half, single, single, single, double, double, extended, quad });

    const text = "né \"`${\\"[0 .. 3 + byte % 6];
    const failure = if (byte % 2 == 0) error.Even else error.@"Odd é";
    gpu.print("{s:>8}|{x}|{X} {t}\n", .{ text, text, text, failure });
}
