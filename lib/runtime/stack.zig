//! Sema brings this file into a program for SPIR-V that may recur. The back end calls it.

const status = @import("status.zig");

export fn kzig_stack_overflow(site: u32, stack_bytes: u32) noreturn {
    const message = "overflowed its stack of {u64} bytes; '--stack' gives it more";
    status.stopAt(site, status.@"kzig.template"(message), stack_bytes, 0);
}
