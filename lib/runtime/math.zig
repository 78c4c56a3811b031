//! The functions of `f32` and `f64` that a GPU has no accurate instruction for. doc/maths.md gives their errors.
//!
//! Each keeps to the precision of its argument, so one of `f32` runs where there is no `f64`. None needs
//! `@mulAdd` to be fused, or needs subnormal numbers on the way from a normal argument to a normal result.
//! So in this folder `@mulAdd` is the cheapest that the device has, and may round twice.

const trigonometry = @import("math/trigonometry.zig");
const exponential = @import("math/exponential.zig");
const logarithm = @import("math/logarithm.zig");

pub const sin = trigonometry.sin;
pub const cos = trigonometry.cos;
pub const tan = trigonometry.tan;
pub const exp = exponential.exp;
pub const exp2 = exponential.exp2;
pub const log = logarithm.log;
pub const log2 = logarithm.log2;
pub const log10 = logarithm.log10;
pub const div = @import("math/rounding.zig").div;
pub const sqrt = @import("math/rounding.zig").sqrt;
pub const mul_add = @import("math/fused.zig").mulAdd;
pub const rem = @import("math/remainder.zig").rem;
