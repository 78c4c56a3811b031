//! Values from the command line.

/// The value that `-DNAME=VALUE` gives, or else `default`.
pub inline fn option(comptime T: type, comptime name: []const u8, comptime default: T) T {
    // The compiler answers the call itself if there is such a flag.
    _ = name;
    return default;
}
