//! A GPU, or the simulator, as a program on the CPU uses it. It is a handle: copies stand for the same device, and
//! any thread may use one. See doc/programs.md.

const std = @import("std");
const api = @import("api.zig");
const binding = @import("binding.zig");
const compiler = @import("compiler.zig");
const failure = @import("failure.zig");
const images = @import("images.zig");
const Buffer = @import("buffer.zig").Buffer;
const Device = @This();

functions: *const api.Functions,
handle: ?*api.Device = null,
/// Both are null if the program has no code for this device.
image: ?*const images.Entry = null,
module: ?*api.Module = null,
is_quiet: bool,

pub const Options = struct {
    /// As `--device` spells it. Null stands for $KZIG_DEVICE, or else the first GPU, or else "sim".
    name: ?[]const u8 = null,
    /// Leaves failures to `lastError`. Otherwise they are also written to standard error.
    quiet: bool = false,
};

pub const Error = error{
    /// A kernel panicked or faulted. The launches after it did not run, and the device can be used again.
    KernelFailed,
    /// Only a new process can use the device again.
    DeviceLost,
    OutOfDeviceMemory,
    OutOfMemory,
    /// There is no such device, or it cannot load the program's kernels.
    NoDevice,
    /// A freed buffer or another device's, a size past a limit, or anything else that cannot be done.
    InvalidRequest,
};

pub const Size = struct { x: u32, y: u32 = 1, z: u32 = 1 };

pub const Grid = struct {
    /// Give one of these two. Items are rounded up to whole groups, unless the runtime chooses their size.
    items: ?Size = null,
    groups: ?Size = null,
    /// Not needed with `items`, or if the kernel fixes it.
    group_size: ?Size = null,
    /// Bytes of `gpu.dynamicShared`.
    shared: u32 = 0,
    /// Bytes for each item; 0 for what the kernel needs.
    stack: u32 = 0,
};

pub inline fn open(options: Options) Error!Device {
    compiler.noteDevice(options.name);
    return openNamed(options.name, options.quiet);
}

/// Waits for the launches, and frees the device's buffers.
pub fn close(device: Device) void {
    device.wait() catch {};
    _ = device.functions.module_free(device.module);
    _ = device.functions.device_close(device.handle);
}

/// What opens this device again, such as "cuda:0". It lasts until this thread asks again.
pub fn name(device: Device) Error![]const u8 {
    return std.mem.span((try device.describe()).name);
}

/// Why this thread's last failed call failed. It lasts until the next one.
pub fn lastError(_: Device) []const u8 {
    return failure.last.items;
}

/// The buffer holds zeros.
pub fn alloc(device: Device, comptime T: type, len: usize) Error!Buffer(T) {
    const size = std.math.mul(usize, len, @sizeOf(T)) catch
        return failure.fail(device, error.OutOfDeviceMemory, "no device has room for {d} of '{s}'", .{ len, @typeName(T) });
    var buffer: Buffer(T) = .{ .device = device, .len = len };
    try failure.check(device, device.functions.buffer_allocate(device.handle, size, &buffer.handle));
    return buffer;
}

pub fn upload(device: Device, comptime T: type, elements: []const T) Error!Buffer(T) {
    const buffer = try device.alloc(T, elements.len);
    errdefer buffer.free();
    try buffer.write(elements);
    return buffer;
}

/// Queues a launch, and returns. `arguments` is a tuple with a value or a `Buffer` for each parameter that the
/// compiler does not fill in.
pub inline fn launch(device: Device, comptime kernel: anytype, grid: Grid, arguments: anytype) Error!void {
    const names = compiler.addKernel(kernel);
    const Bound = binding.Bound(@TypeOf(kernel), names[1..]);
    var bound: Bound = undefined;
    try bound.bind(device, arguments);
    return device.enqueue(names[0], grid, &bound.arguments);
}

/// Waits for the launches, and writes what they printed to standard output. Gives the first failure among them.
pub fn wait(device: Device) Error!void {
    _ = try device.waitTimed();
}

/// The same. Gives the seconds, on the device's clock, that the launches since the last wait or copy ran for.
pub fn waitTimed(device: Device) Error!f64 {
    var report: api.Report = .{};
    const result = device.functions.device_wait(device.handle, &report);
    var rest = report.output[0..report.output_size];
    while (rest.len != 0) {
        const written = std.c.write(std.c.STDOUT_FILENO, rest.ptr, rest.len);
        if (written < 0 and std.c.errno(written) != .INTR) break;
        rest = rest[@intCast(@max(written, 0))..];
    }
    if (report.dropped_prints != 0) std.debug.print("warning: prints dropped: {d}\n", .{report.dropped_prints});
    try failure.check(device, result);
    return report.seconds;
}

// ---- Opening

fn openNamed(wanted: ?[]const u8, is_quiet: bool) Error!Device {
    const text = if (wanted) |given| try std.heap.c_allocator.dupeSentinel(u8, given, 0) else null;
    defer if (text) |copy| std.heap.c_allocator.free(copy);
    const terminated = if (text) |copy| copy.ptr else null;
    var device = try connect(terminated, is_quiet);
    if (device.image == null and isLeftOpen(terminated)) device = device.orAnyWithCode();
    errdefer device.close();
    device.module = try device.load();
    return device;
}

fn isLeftOpen(wanted: ?[*:0]const u8) bool {
    return wanted == null and (std.c.getenv("KZIG_DEVICE") orelse "")[0] == 0;
}

fn connect(wanted: ?[*:0]const u8, is_quiet: bool) Error!Device {
    var device: Device = .{ .functions = &api.built_in, .is_quiet = is_quiet };
    var result = device.functions.device_open(wanted, &device.handle);
    if (result == .no_gpu) {
        device.functions = api.loadInstalled() orelse {
            const format = "{s}the simulator needs {s}, which is not installed or beside a 'kzig' on the PATH";
            const library = std.fs.path.basename(images.libraryPath());
            return failure.fail(device, error.NoDevice, format, .{ if (isLeftOpen(wanted)) "no GPU was found, and " else "", library });
        };
        result = device.functions.device_open(wanted, &device.handle);
    }
    try failure.check(device, result);
    const info = try device.describe();
    device.image = images.find(std.mem.span(info.kind), std.mem.span(info.cpu));
    return device;
}

/// A GPU whose own driver has no code in this program, as AMD's by default, may still run it through another.
fn orAnyWithCode(first: Device) Device {
    for (images.all()[1..]) |entry| {
        if (entry.kernel.len != 0) continue;
        var other = connect(entry.kind, true) catch continue;
        other.is_quiet = first.is_quiet;
        if (other.image != null) {
            first.close();
            return other;
        }
        other.close();
    }
    return first;
}

fn load(device: Device) Error!?*api.Module {
    const bytes = (device.image orelse return null).bytes;
    if (bytes.len == 0) return null;
    var image: ?*api.Image = null;
    defer _ = device.functions.image_free(image);
    var module: ?*api.Module = null;
    var result = device.functions.image_unpack(bytes.ptr, bytes.len, &image);
    if (result == .ok) result = device.functions.module_load(device.handle, image, &module);
    failure.check(device, result) catch |cause| return if (cause == error.InvalidRequest) error.NoDevice else cause;
    return module;
}

fn describe(device: Device) Error!api.DeviceInfo {
    var info: api.DeviceInfo = undefined;
    try failure.check(device, device.functions.device_describe(device.handle, &info));
    return info;
}

// ---- Launching

fn enqueue(device: Device, kernel: [:0]const u8, grid: Grid, arguments: []const api.Argument) Error!void {
    const image = device.image orelse {
        const info = try device.describe();
        const fix = if (std.mem.eql(u8, std.mem.span(info.kind), "sim") or info.cpu[0] == 0) info.kind else info.cpu;
        return failure.fail(device, error.InvalidRequest, "this program has no code for '{s}'; build it with '--gpus {s}'", .{ info.name, fix });
    };
    if (images.refusal(image, kernel)) |reason| return failure.record(device, error.InvalidRequest, "{s}", .{reason});
    for ([_]?Size{ grid.items, grid.groups, grid.group_size }) |given| {
        const size = given orelse continue;
        if (size.x == 0 or size.y == 0 or size.z == 0) return failure.fail(device, error.InvalidRequest, "a size of a grid is 0", .{});
    }
    const plain: api.Grid = .{
        .groups = triple(grid.groups),
        .items = triple(grid.items),
        .group_size = triple(grid.group_size),
        .dynamic_shared_bytes = grid.shared,
        .stack_bytes = grid.stack,
    };
    try failure.check(device, device.functions.launch(device.module, kernel, &plain, arguments.ptr, arguments.len));
}

fn triple(given: ?Size) [3]u32 {
    const size = given orelse return @splat(0);
    return .{ size.x, size.y, size.z };
}
