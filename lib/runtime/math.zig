//! The functions of `f32` and `f64` that a GPU has no accurate instruction for. doc/maths.md gives their errors.
//!
//! Each keeps to the precision of its argument, so one of `f32` runs where there is no `f64`. None needs
//! `@mulAdd` to be fused, or needs subnormal numbers on the way from a normal argument to a normal result.
//! So in this folder `@mulAdd` is the cheapest that the device has, and may round twice.

const trigonometry = @import("math/trigonometry.zig");
const accelerated = @import("math/accelerated.zig");

pub const sin = trigonometry.sin;
pub const cos = trigonometry.cos;
pub const tan = trigonometry.tan;
pub const exp = accelerated.exp;
pub const exp2 = accelerated.exp2;
pub const log = accelerated.log;
pub const log2 = accelerated.log2;
pub const log10 = accelerated.log10;
pub const div = @import("math/rounding.zig").div;
pub const sqrt = @import("math/rounding.zig").sqrt;
pub const mul_add = @import("math/fused.zig").mulAdd;
pub const rem = @import("math/remainder.zig").rem;
