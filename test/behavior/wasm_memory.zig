//! The builtins that manage WebAssembly's linear memory.

const builtin = @import("builtin");
const support = @import("support.zig");
const expect = support.expect;

test "@wasmMemoryGrow returns the old size in pages" {
    if (comptime !builtin.target.cpu.arch.isWasm()) return error.SkipZigTest;
    const before = @wasmMemorySize(0);
    try expect(@wasmMemoryGrow(0, 2) == before);
    try expect(@wasmMemorySize(0) == before + 2);
}
