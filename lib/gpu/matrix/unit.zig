//! The target's matrix unit. Each kind has the same three functions:
//!
//! - `layout(role, element_bits)`. The two factors must have their depth in the same lanes, and in the same order there.
//! - `multiplies(kind)`: whether it has an instruction for factors of that kind.
//! - `mulAdd(left, right, sum)` on the arrays of a lane, if so.

const std = @import("std");
const cpu = @import("builtin").cpu;
const chip = @import("../chip.zig");
const wave = @import("../wave.zig");
const option = @import("../option.zig").option;
const Kind = @import("element.zig").Kind;
const Layout = @import("Layout.zig");

pub const unit = choose();

fn choose() type {
    // It is read on every target, so that one set of flags serves all.
    const promised = option(u32, "matrix_lanes", least_wave_size);
    if (promised < least_wave_size or promised > 64 or !std.math.isPowerOfTwo(promised)) {
        @compileError("the option 'matrix_lanes' must be 4, 8, 16, 32 or 64");
    }
    if (chip.sm_version >= 75) return @import("mma.zig");
    // gfx1250 has other instructions than the rest of gfx12.
    if (cpu.arch == .amdgcn and !cpu.has(.amdgcn, .gfx1250_insts)) {
        if (cpu.has(.amdgcn, .gfx90a_insts)) return @import("mfma.zig");
        if (cpu.has(.amdgcn, .gfx11_insts) and !(cpu.has(.amdgcn, .gfx12_insts) and chip.wave_size == 64)) return @import("wmma.zig");
    }
    return None(chip.wave_size orelse promised);
}

/// That of Direct3D and WebGPU.
const least_wave_size = 4;

/// The grid is as square as can be, which takes the fewest shuffles.
fn None(comptime lanes: u32) type {
    const column_lanes = 1 << @ctz(lanes) / 2;
    return struct {
        pub fn layout(role: Layout.Role, element_bits: u32) Layout {
            return .grid(lanes / column_lanes, column_lanes, role, element_bits);
        }

        pub fn multiplies(_: Kind) bool {
            return false;
        }
    };
}

/// `laneId`, in a wave that must have all the lanes of a tile.
pub inline fn lane() u32 {
    const needed = chip.wave_size orelse comptime unit.layout(.sum, 32).lanes();
    if (std.debug.runtime_safety and wave.lastLane() < needed - 1) @panic("the wave has too few lanes for a tile");
    return wave.laneId();
}
