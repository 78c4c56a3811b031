//! What compiled code calls on a GPU. Sema looks these up by name, so only those in use are compiled.

pub const panic = @import("runtime/panic.zig");
pub const math = @import("runtime/math.zig");
pub const replacements = @import("runtime/replacements.zig");
pub const soft_float = @import("runtime/soft_float.zig");
pub const soft_double = @import("runtime/soft_double.zig");
pub const stack = @import("runtime/stack.zig");
pub const status = @import("runtime/status.zig");
pub const testing = @import("runtime/testing.zig");
