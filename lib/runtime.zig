//! What compiled code calls on a GPU. Sema looks these up by name, so only those in use are compiled.

pub const panic = @import("runtime/panic.zig");
