//! What the compiler has embedded in this program. compiler/launched_kernels.cpp writes the entries.

const std = @import("std");
const compiler = @import("compiler.zig");

pub const Entry = struct {
    /// The kind of device that it is for, such as "cuda".
    kind: [:0]const u8,
    /// Empty if any will do.
    chip: [:0]const u8,
    /// Empty for an image. Otherwise this kernel is not in the image, and `bytes` says why.
    kernel: [:0]const u8,
    bytes: [:0]const u8,
};

var entries: []const Entry = &.{};

pub fn all() []const Entry {
    compiler.fillLater(&entries);
    return entries;
}

/// Where the libkzig lay that belongs to the compiler of this program.
pub fn libraryPath() [:0]const u8 {
    return all()[0].bytes;
}

/// The image for a device: for CUDA, that of the newest chip which is not newer than its own.
pub fn find(kind: []const u8, chip: []const u8) ?*const Entry {
    var best: ?*const Entry = null;
    for (all()) |*entry| {
        if (entry.kernel.len != 0 or !suits(entry, kind, chip)) continue;
        if (best == null or generation(entry.chip) > generation(best.?.chip)) best = entry;
    }
    return best;
}

/// Why the kernel is not in this image, if it is not.
pub fn refusal(image: *const Entry, kernel: []const u8) ?[]const u8 {
    for (all()) |entry| {
        const isAlike = std.mem.eql(u8, entry.kind, image.kind) and std.mem.eql(u8, entry.chip, image.chip);
        if (isAlike and std.mem.eql(u8, entry.kernel, kernel)) return entry.bytes;
    }
    return null;
}

fn suits(entry: *const Entry, kind: []const u8, chip: []const u8) bool {
    const is_for_chips = std.mem.eql(u8, entry.kind, "cuda") or std.mem.eql(u8, entry.kind, "hip");
    if (std.mem.eql(u8, kind, "emu")) return is_for_chips;
    if (!std.mem.eql(u8, entry.kind, kind)) return false;
    if (!is_for_chips or std.mem.eql(u8, entry.chip, chip)) return true;
    // PTX for "sm_90a" runs only on chips of that very number.
    const is_portable = std.ascii.isDigit(entry.chip[entry.chip.len - 1]);
    const own = generation(entry.chip);
    return own != 0 and (if (is_portable) own <= generation(chip) else own == generation(chip));
}

/// 90 for "sm_90a", and 0 for a chip that is not NVIDIA's.
fn generation(chip: []const u8) u32 {
    const rest = std.mem.cutPrefix(u8, chip, "sm_") orelse return 0;
    return std.fmt.parseInt(u32, std.mem.trimEnd(u8, rest, "af"), 10) catch 0;
}
