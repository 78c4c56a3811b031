//! A path tracer: the kernel, and the program that launches it and writes a PNG.
//!
//!     kzig run path_tracer.zig -O fast -Dwidth=1920 -Dsamples=1024
//!
//! Those sizes suit a GPU. On the simulator, start with the defaults below. path_tracer.html draws the same kernel
//! in a browser.

const std = @import("std");
const gpu = @import("gpu");

const width = gpu.option(u32, "width", 720);
const height = gpu.option(u32, "height", width / 2);
const samples = gpu.option(u32, "samples", 64);
const output = gpu.option([]const u8, "output", "path_tracer.png");

const max_bounces = 8;

// ---- Vectors, which are also colours ----

const Vec = @Vector(3, f32);

fn all(x: f32) Vec {
    return @splat(x);
}

fn dot(a: Vec, b: Vec) f32 {
    return @reduce(.Add, a * b);
}

fn unit(v: Vec) Vec {
    return v * all(1 / @sqrt(dot(v, v)));
}

fn mix(a: Vec, b: Vec, t: f32) Vec {
    return a + (b - a) * all(t);
}

/// The direction that is turned by `angle` around `axis`, and has the cosine `cos` with it.
fn around(axis: Vec, cos: f32, angle: f32) Vec {
    // The orthonormal basis of Duff and others.
    const x, const y, const z = axis;
    const sign: f32 = if (z < 0) -1 else 1;
    const a = -1 / (sign + z);
    const u: Vec = .{ 1 + sign * x * x * a, sign * x * y * a, -sign * x };
    const v: Vec = .{ x * y * a, sign + y * y * a, -y };
    const sin = @sqrt(@max(0, 1 - cos * cos));
    return axis * all(cos) + u * all(sin * @cos(angle)) + v * all(sin * @sin(angle));
}

// ---- The scene, which is built at compile time ----

const Material = struct { kind: enum { glazed, metal, glass }, colour: Vec };
const Sphere = struct { centre: Vec, radius: f32, material: Material };

const palette = [_]Material{
    .{ .kind = .glass, .colour = .{ 0.94, 0.99, 0.99 } },
    .{ .kind = .glazed, .colour = .{ 0.80, 0.10, 0.05 } }, // vermilion
    .{ .kind = .metal, .colour = .{ 0.98, 0.70, 0.32 } }, // gold
    .{ .kind = .glazed, .colour = .{ 0.90, 0.86, 0.78 } }, // ivory
    .{ .kind = .glazed, .colour = .{ 0.01, 0.20, 0.26 } }, // teal
};

/// Spheres along a logarithmic spiral, like the chambers of a shell. The largest ones lift off.
const spheres = spiral: {
    var list: [24]Sphere = undefined;
    for (&list, 0..) |*sphere, index| {
        const step: f32 = @floatFromInt(index);
        const radius = 1.15 * @exp(-0.115 * step);
        const angle = -0.08 + 0.62 * step;
        const lift = 1.8 * @max(0, radius - 0.75);
        sphere.* = .{
            .centre = .{ 3.5 * radius * @cos(angle), radius + lift, -3.5 * radius * @sin(angle) },
            .radius = radius,
            .material = palette[index % palette.len],
        };
    }
    break :spiral list;
};

/// Tiles, set diagonally.
fn floor(point: Vec) Material {
    const row: i32 = @floor(point[0] + point[2]);
    const column: i32 = @floor(point[0] - point[2]);
    const is_dark = @mod(row + column, 2) == 0;
    return .{ .kind = .glazed, .colour = if (is_dark) .{ 0.04, 0.09, 0.17 } else .{ 0.10, 0.17, 0.26 } };
}

/// A wide sun. `cos` is that of its angular radius.
const sun = .{ .direction = unit(.{ -0.8, 0.8, -0.05 }), .cos = 0.955, .light = Vec{ 20, 15, 10 } };

fn sky(direction: Vec) Vec {
    if (dot(direction, sun.direction) > sun.cos) return sun.light;
    return mix(.{ 0.9, 0.5, 0.35 }, .{ 0.05, 0.14, 0.34 }, @sqrt(@max(0, direction[1])));
}

// ---- The kernel ----

/// The numbers in [0, 1) of one path. The `n`th of them steps through a pixel's samples by an irrational stride,
/// which spreads them more evenly than chance would.
const Sampler = struct {
    pixel: u32,
    sample: u32,
    n: u32 = 0,

    /// The fractions of the square roots of the first primes.
    const strides = [_]u32{
        0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
    };

    fn next(self: *Sampler) f32 {
        defer self.n += 1;
        const start = std.hash.int(std.hash.int(self.pixel) +% self.n);
        const step = if (self.n < strides.len) self.sample *% strides[self.n] else std.hash.int(start +% self.sample);
        return @as(f32, @floatFromInt((start +% step) >> 8)) / (1 << 24);
    }
};

const Ray = struct { origin: Vec, direction: Vec };
const Hit = struct { point: Vec, normal: Vec, material: Material };

fn intersect(ray: Ray) ?Hit {
    const near = 1e-3;
    const far = 1e4;
    var distance: f32 = if (ray.direction[1] < 0) -ray.origin[1] / ray.direction[1] else far;
    var nearest: ?usize = null;
    for (&spheres, 0..) |sphere, index| {
        const to_centre = sphere.centre - ray.origin;
        const middle = dot(to_centre, ray.direction);
        const discriminant = middle * middle - dot(to_centre, to_centre) + sphere.radius * sphere.radius;
        if (discriminant > 0) {
            const half = @sqrt(discriminant);
            const t = if (middle - half > near) middle - half else middle + half;
            if (t > near and t < distance) distance, nearest = .{ t, index };
        }
    }
    if (distance >= far) return null;
    const point = ray.origin + ray.direction * all(distance);
    const sphere = spheres[nearest orelse return .{ .point = point, .normal = .{ 0, 1, 0 }, .material = floor(point) }];
    return .{ .point = point, .normal = unit(point - sphere.centre), .material = sphere.material };
}

/// Where a path goes on, and how much of the light from there comes back along it.
const Bounce = struct { direction: Vec, weight: Vec };

/// Aims some of the paths at the sun, and weighs each by the odds of its direction under both choices.
fn scatterDiffusely(normal: Vec, colour: Vec, u: f32, v: f32) Bounce {
    const share = 0.4;
    const direction = if (u < share)
        around(sun.direction, 1 - (1 - sun.cos) * u / share, std.math.tau * v)
    else
        around(normal, @sqrt((1 - u) / (1 - share)), std.math.tau * v);
    const of_surface = @max(1e-6, dot(direction, normal)) / std.math.pi;
    const is_sunward = u < share or dot(direction, sun.direction) > sun.cos;
    const of_sun: f32 = if (is_sunward) 1.0 / (std.math.tau * (1.0 - sun.cos)) else 0;
    const density = share * of_sun + (1 - share) * of_surface;
    return .{ .direction = direction, .weight = colour * all(of_surface / density) };
}

fn scatter(incoming: Vec, hit: Hit, u: f32, v: f32) Bounce {
    const is_inside = dot(incoming, hit.normal) > 0;
    const normal = if (is_inside) -hit.normal else hit.normal;
    const cos = -dot(incoming, normal);
    const mirrored = incoming + normal * all(2 * cos);

    // Snell's law, and Schlick's approximation of how much is reflected.
    const ratio: f32 = if (is_inside) 1.5 else 1.0 / 1.5;
    const cos_refracted = @sqrt(@max(0, 1 - ratio * ratio * (1 - cos * cos)));
    const slant = 1 - @min(cos, cos_refracted);
    const grazing = slant * slant * slant * slant * slant;
    const reflectance = 0.04 + 0.96 * grazing;

    const colour = hit.material.colour;
    if (hit.material.kind == .metal) return .{ .direction = mirrored, .weight = mix(colour, all(1), grazing) };

    // A faint reflection gets more than its share of the paths, so that highlights are smooth.
    const odds = @max(reflectance, 0.15);
    if (u < odds) return .{ .direction = mirrored, .weight = all(reflectance / odds) };
    const weight = colour * all((1 - reflectance) / (1 - odds));
    if (hit.material.kind == .glazed) return scatterDiffusely(normal, weight, (u - odds) / (1 - odds), v);
    return .{ .direction = incoming * all(ratio) + normal * all(ratio * cos - cos_refracted), .weight = weight };
}

/// The light that arrives along a ray.
fn trace(first: Ray, sampler: *Sampler) Vec {
    var ray = first;
    var weight = all(1);
    for (0..max_bounces) |_| {
        // The limit gives up a little light, to be rid of lone bright pixels.
        const hit = intersect(ray) orelse return @min(weight * sky(ray.direction), all(8));
        const bounce = scatter(ray.direction, hit, sampler.next(), sampler.next());
        ray = .{ .origin = hit.point, .direction = unit(bounce.direction) };
        weight *= bounce.weight;
    }
    return all(0);
}

/// A ray through a point of the pixel, from a point of the lens.
fn cameraRay(x: f32, y: f32, sampler: *Sampler) Ray {
    const eye: Vec = .{ 1.5, 7.2, 10.5 };
    const focus: Vec = .{ 1.5, 1.1, 0.1 };
    const forward = comptime unit(focus - eye);
    const pixel_size = all(10.2 / @as(f32, width));
    const right = Vec{ 1, 0, 0 } * pixel_size;
    const down = Vec{ 0, forward[2], -forward[1] } * pixel_size;

    const target = focus + right * all(x + sampler.next() - width / 2) + down * all(y + sampler.next() - height / 2);
    const origin = eye + around(forward, 0, std.math.tau * sampler.next()) * all(0.07 * @sqrt(sampler.next()));
    return .{ .origin = origin, .direction = unit(target - origin) };
}

/// Adds the samples from `first` up to `end` to each pixel. One item for each pixel.
export fn render(first: u32, end: u32, sums: [][3]f32) callconv(gpu.kernel(.{ 8, 8, 1 })) void {
    const x = gpu.globalId(0);
    const y = gpu.globalId(1);
    if (x >= width or y >= height) return;
    const pixel = y * width + x;
    var sum: Vec = sums[pixel];
    for (first..end) |sample| {
        var sampler: Sampler = .{ .pixel = pixel, .sample = @intCast(sample) };
        sum += trace(cameraRay(@floatFromInt(x), @floatFromInt(y), &sampler), &sampler);
    }
    sums[pixel] = sum;
}

/// Exposure, Narkowicz's fit of the ACES film curve, and the screen's gamma.
fn toneMap(light: f32) u8 {
    const x = 0.7 * light;
    const toned = @min(1, x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
    return @round(255 * std.math.pow(f32, toned, 1.0 / 2.2));
}

// ---- For the web page ----

export const picture_size: [2]u32 = .{ width, height };

/// Turns the sums of `count` samples into the pixels of a canvas.
export fn develop(count: f32, sums: []const [3]f32, pixels: []@Vector(4, u8)) callconv(gpu.kernel(.{ 8, 8, 1 })) void {
    if (gpu.globalId(0) >= width or gpu.globalId(1) >= height) return;
    const pixel = gpu.globalId(1) * width + gpu.globalId(0);
    const red, const green, const blue = sums[pixel];
    pixels[pixel] = .{ toneMap(red / count), toneMap(green / count), toneMap(blue / count), 255 };
}

// ---- The host ----

pub fn main(init: std.process.Init) !void {
    const device = try gpu.Device.open(.{});
    defer device.close();
    const sums = try device.alloc([3]f32, width * height);
    defer sums.free();

    // A few samples at a time, since a GPU that drives a screen ends a launch that takes seconds.
    var first: u32 = 0;
    while (first < samples) : (first += 16) {
        const end = @min(first + 16, samples);
        try device.launch(render, .{ .items = .{ .x = width, .y = height } }, .{ first, end, sums });
    }

    const arena = init.arena.allocator();
    const pixels = try arena.alloc([3]f32, sums.len);
    try sums.read(pixels);
    const picture = try arena.alloc(u8, 3 * pixels.len);
    for (picture, @as([]const f32, @ptrCast(pixels))) |*byte, sum| byte.* = toneMap(sum / samples);
    try std.Io.Dir.cwd().writeFile(init.io, .{ .sub_path = output, .data = try encodePng(arena, picture) });
    std.debug.print("wrote {s}\n", .{output});
}

fn encodePng(arena: std.mem.Allocator, picture: []const u8) ![]const u8 {
    const flate = std.compress.flate;
    var compressed: std.Io.Writer.Allocating = try .initCapacity(arena, picture.len + 64);
    var window: [flate.max_window_len]u8 = undefined;
    var zlib: flate.Compress = try .init(&compressed.writer, &window, .zlib, .default);
    const stride = 3 * width;
    for (picture, 0..) |byte, i| {
        // Each row names filter 3, which stores how far a byte is from the mean of two neighbours.
        if (i % stride == 0) try zlib.writer.writeByte(3);
        const left: u9 = if (i % stride >= 3) picture[i - 3] else 0;
        const above: u9 = if (i >= stride) picture[i - stride] else 0;
        try zlib.writer.writeByte(byte -% @as(u8, @intCast((left + above) / 2)));
    }
    try zlib.finish();

    const eight_bit_rgb = [_]u8{ 8, 2, 0, 0, 0 };
    return std.mem.concat(arena, u8, &.{
        "\x89PNG\r\n\x1a\n",
        try chunk(arena, "IHDR", &(bigEndian(width) ++ bigEndian(height) ++ eight_bit_rgb)),
        try chunk(arena, "IDAT", compressed.written()),
        try chunk(arena, "IEND", ""),
    });
}

fn chunk(arena: std.mem.Allocator, name: []const u8, data: []const u8) ![]const u8 {
    const body = try std.mem.concat(arena, u8, &.{ name, data });
    return std.mem.concat(arena, u8, &.{ &bigEndian(@intCast(data.len)), body, &bigEndian(std.hash.Crc32.hash(body)) });
}

fn bigEndian(number: u32) [4]u8 {
    return std.mem.toBytes(std.mem.nativeToBig(u32, number));
}
