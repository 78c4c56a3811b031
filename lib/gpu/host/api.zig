//! The part of kzig.h that a program uses. It holds the runtime library, and loads libkzig for the simulator.

const std = @import("std");
const images = @import("images.zig");

pub const Result = enum(c_int) {
    ok = 0,
    kernel_failed = 2,
    device_lost = 3,
    out_of_memory = 4,
    out_of_device_memory = 6,
    no_gpu = 7,
    _,
};

pub const Image = opaque {};
pub const Device = opaque {};
pub const Buffer = opaque {};
pub const Module = opaque {};

pub const DeviceInfo = extern struct {
    name: [*:0]const u8,
    kind: [*:0]const u8,
    index: u32,
    product: [*:0]const u8,
    target: [*:0]const u8,
    cpu: [*:0]const u8,
};

pub const Report = extern struct {
    launches: u64 = 0,
    seconds: f64 = 0,
    output: [*]const u8 = "",
    output_size: usize = 0,
    dropped_prints: u64 = 0,
};

pub const Argument = extern struct {
    buffer: ?*Buffer = null,
    offset: usize = 0,
    value: ?*const anyopaque = null,
    size: usize = 0,
};

pub const Grid = extern struct {
    groups: [3]u32,
    items: [3]u32,
    group_size: [3]u32,
    dynamic_shared_bytes: u32,
    stack_bytes: u32,
};

/// Each field is the function of that name after `kzig_`.
pub const Functions = struct {
    error_message: *const fn () callconv(.c) [*:0]const u8,
    image_unpack: *const fn ([*]const u8, usize, *?*Image) callconv(.c) Result,
    image_free: *const fn (?*Image) callconv(.c) Result,
    device_open: *const fn (?[*:0]const u8, *?*Device) callconv(.c) Result,
    device_close: *const fn (?*Device) callconv(.c) Result,
    device_describe: *const fn (?*Device, *DeviceInfo) callconv(.c) Result,
    device_wait: *const fn (?*Device, *Report) callconv(.c) Result,
    buffer_allocate: *const fn (?*Device, usize, *?*Buffer) callconv(.c) Result,
    buffer_write: *const fn (?*Buffer, usize, [*]const u8, usize) callconv(.c) Result,
    buffer_read: *const fn (?*Buffer, usize, [*]u8, usize) callconv(.c) Result,
    buffer_address: *const fn (?*Buffer, *u64) callconv(.c) Result,
    buffer_free: *const fn (?*Buffer) callconv(.c) Result,
    module_load: *const fn (?*Device, ?*Image, *?*Module) callconv(.c) Result,
    module_free: *const fn (?*Module) callconv(.c) Result,
    launch: *const fn (?*Module, [*:0]const u8, *const Grid, [*]const Argument, usize) callconv(.c) Result,
};

const function_names = @typeInfo(Functions).@"struct".field_names;

pub const built_in: Functions = found: {
    var functions: Functions = undefined;
    for (function_names) |name| {
        @field(functions, name) = @extern(@FieldType(Functions, name), .{ .name = "kzig_" ++ name });
    }
    break :found functions;
};

var installed: ?Functions = null;
var installed_lock: std.c.pthread_mutex_t = .{};

/// Those of an installed libkzig, if there is one. It is never unloaded.
pub fn loadInstalled() ?*const Functions {
    _ = std.c.pthread_mutex_lock(&installed_lock);
    defer _ = std.c.pthread_mutex_unlock(&installed_lock);
    if (installed == null) installed = functionsIn(findLibrary() orelse return null);
    return if (installed) |*functions| functions else null;
}

fn functionsIn(library: *anyopaque) ?Functions {
    var functions: Functions = undefined;
    inline for (function_names) |name| {
        @field(functions, name) = @ptrCast(@alignCast(std.c.dlsym(library, "kzig_" ++ name) orelse return null));
    }
    return functions;
}

/// Where it lay when the program was built, beside a `kzig` on the path, or where the system looks.
fn findLibrary() ?*anyopaque {
    const original = images.libraryPath();
    const file_name = std.fs.path.basename(original);
    if (open("{s}", .{original})) |library| return library;
    var folders = std.mem.tokenizeScalar(u8, std.mem.span(std.c.getenv("PATH") orelse ""), ':');
    while (folders.next()) |folder| {
        // A relative one would let the working folder choose the code.
        if (!std.fs.path.isAbsolute(folder)) continue;
        var written: [std.c.PATH_MAX]u8 = undefined;
        var resolved: [std.c.PATH_MAX]u8 = undefined;
        const program = std.fmt.bufPrintSentinel(&written, "{s}/kzig", .{folder}, 0) catch continue;
        const home = std.fs.path.dirname(std.mem.span(std.c.realpath(program, &resolved) orelse continue)).?;
        if (open("{s}/../lib/{s}", .{ home, file_name })) |library| return library;
        if (open("{s}/lib/{s}", .{ home, file_name })) |library| return library;
    }
    return open("{s}", .{file_name});
}

fn open(comptime format: []const u8, parts: anytype) ?*anyopaque {
    var path: [std.c.PATH_MAX]u8 = undefined;
    return std.c.dlopen(std.fmt.bufPrintSentinel(&path, format, parts, 0) catch return null, .{ .NOW = true });
}
