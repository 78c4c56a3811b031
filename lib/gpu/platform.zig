const builtin = @import("builtin");

pub const Platform = enum { host, cuda, hip, vulkan, opencl, direct3d, webgpu };

/// Zig's `std.Target` lacks the last two, for which `builtin` says Vulkan.
pub const platform: Platform = if (@hasDecl(builtin, "kzig.platform")) builtin.@"kzig.platform" else switch (builtin.os.tag) {
    .cuda => .cuda,
    .amdhsa => .hip,
    .vulkan => .vulkan,
    .opencl => .opencl,
    else => .host,
};
