//! Writes what kernel.zig leaves in `out` to standard output. It is kept clear of most of `std`, to compile quickly.

const std = @import("std");
const programs = @import("programs.zig");

pub const panic = std.debug.no_panic;
pub const std_options_debug_threaded_io = null;
pub const std_options: std.Options = .{ .enable_segfault_handler = false, .signal_stack_size = null, .unexpected_error_tracing = false };

pub fn main() void {
    var inputs = programs.inputs;
    const hidden: *volatile @TypeOf(inputs) = &inputs;
    inline for (programs.all) |program| {
        for (hidden.*) |input| {
            const result = program.run(input);
            _ = std.os.linux.write(1, std.mem.asBytes(&result), @sizeOf(u64));
        }
    }
}
