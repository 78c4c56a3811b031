const gpu = @import("gpu");

export var total: u32 addrspace(.global) = 100;
export var table: [2][2]f32 addrspace(.global) = @splat(@splat(1));
export const limit: u32 addrspace(.global) = 7;

const Color = enum(u8) { red, green };
const Particle = extern struct { tag: u8, mass: f32 };

export fn ramp(a: f32, b: f32, y: []f32) callconv(.kernel) void {
    const i = gpu.globalId(0);
    y[i] = a * @as(f32, @floatFromInt(i)) + b;
}

export fn store(out: []u32, index: u32) callconv(.kernel) void {
    gpu.print("index {d}\n", .{index});
    total += index + @as(u32, @intFromFloat(table[1][0]));
    out[index] = total;
}

export fn count(out: []u32) callconv(.kernel) void {
    _ = @atomicRmw(u32, &out[0], .Add, 1, .monotonic);
    @atomicStore(u32, &out[1], @workGroupSize(0) * @workGroupSize(1) * @workGroupSize(2), .monotonic);
}

export fn shared(out: *u32) callconv(.kernel) void {
    out.* = @intCast(gpu.dynamicShared(u32).len);
}

export fn scalars(out: []i64, flag: bool, color: Color, _: u16, small: i8, maybe: ?*const u32) callconv(.kernel) void {
    out[0..4].* = .{ @intFromBool(flag), @backingInt(color), small, if (maybe) |some| some.* else -1 };
}

/// Adds each element of `from` to that of `to`, one after another.
export fn accumulate(from: []const u32, to: []u32) callconv(.kernel) void {
    for (from, to) |source, *target| target.* += source;
}

export fn weigh(extra: Particle, particles: []Particle) callconv(.kernel) void {
    for (particles) |*particle| particle.mass += extra.mass * @as(f32, @floatFromInt(particle.tag));
}

export fn follow(link: extern struct { to: *u32 }) callconv(.kernel) void {
    link.to.* = 42;
}

export fn flip(flags: []bool) callconv(.kernel) void {
    for (flags) |*flag| flag.* = !flag.*;
}
