//! What is known of the chip at compile time.

const std = @import("std");
const cpu = @import("builtin").cpu;

/// How many lanes a wave has, or null where the device decides.
pub const wave_size: ?u32 = waveSize();

/// The number in the name of an NVIDIA chip, such as 90 for `sm_90a`, and 0 for every other target.
pub const sm_version: u32 = smVersion();

fn waveSize() ?u32 {
    if (cpu.arch == .nvptx64) return 32;
    if (cpu.arch != .amdgcn) return null;
    return if (cpu.has(.amdgcn, .wavefrontsize64)) 64 else 32;
}

fn smVersion() u32 {
    if (cpu.arch != .nvptx64) return 0;
    var number: u32 = 0;
    for (cpu.model.name) |letter| {
        if (std.ascii.isDigit(letter)) number = number * 10 + (letter - '0');
    }
    return number;
}
