//! Every operation on `f16`, which an OpenCL module does with `f32`. The bits of a NaN are not compared.

const gpu = @import("gpu");

fn note(sum: *u32, value: f16) void {
    sum.* = sum.* *% 31 +% if (value != value) 1 else @as(u16, @bitCast(value));
}

export fn probe(in: [*]const u32, out: [*]u32) callconv(.kernel) void {
    var bits = in[gpu.globalId(0)];
    var sum: u32 = 0;
    for (0..2000) |_| {
        bits = bits *% 0x2c92_77b5 +% 0xac56_4b05;
        const a, const b = @as([2]f16, @bitCast(bits ^ bits >> 13));
        const c: f16 = @bitCast(@as(u16, @truncate(bits >> 7)));
        inline for (.{ a + b, a - b, a * b, a / b, -a, @abs(a), @sqrt(a), @floor(a), @round(a) }) |x| note(&sum, x);
        note(&sum, @floatCast(@as(f32, a) * b + c));
        note(&sum, @floatFromInt(@as(i17, @truncate(@as(i32, @bitCast(bits)) >> 9))));
        sum +%= @intFromBool(a < b);
        if (@abs(a) < 60000) sum +%= @bitCast(@as(i32, @trunc(a)));
    }
    out[gpu.globalId(0)] = sum;
}
