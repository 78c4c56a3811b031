//! The compiler answers each call of these itself, in sema/gpu/launch.cpp.

/// Has the kernel built for the GPUs. Gives an array of its symbol, and then the name of each parameter.
pub inline fn addKernel(comptime kernel: anytype) noreturn {
    _ = kernel;
}

/// The program may open this device, or with null the default one.
pub inline fn noteDevice(name: ?[]const u8) void {
    _ = name;
}

/// The variable is a slice of `images.Entry`, and gets its value once the kernels are built.
pub inline fn fillLater(comptime variable: anytype) void {
    _ = variable;
}

/// Calls the function with a tuple. A compile error in it is shown at the user's line, after `context`.
pub inline fn callForUser(comptime context: []const u8, comptime function: anytype, arguments: anytype) noreturn {
    _ = .{ context, function, arguments };
}
