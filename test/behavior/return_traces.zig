//! Error return traces, and the addresses of calls and frames.

const builtin = @import("builtin");
const support = @import("support.zig");
const expect = support.expect;
const expectError = support.expectError;
const rt = support.rt;

noinline fn origin() error{Deep}!void {
    return error.Deep;
}

noinline fn relay() error{Deep}!void {
    try origin();
}

/// How many returns the trace holds. It is inline because only functions that deal in errors have a trace.
inline fn depth() usize {
    return @errorReturnTrace().?.index;
}

/// The volatile access in `rt` stops the optimiser from merging two calls.
noinline fn callSite() usize {
    return rt(usize, @returnAddress());
}

inline fn inlineCallSite() usize {
    return @returnAddress();
}

test "there is a trace exactly when the build asks for one" {
    try expect((@errorReturnTrace() != null) == builtin.have_error_return_tracing);
}

test "each return of an error adds one entry" {
    if (!builtin.have_error_return_tracing) return error.SkipZigTest;
    const before = depth();
    relay() catch return expect(depth() == before + 2);
    return error.TestExpectedError;
}

test "leaving a catch drops the entries of the handled error" {
    if (!builtin.have_error_return_tracing) return error.SkipZigTest;
    const before = depth();
    relay() catch {};
    try expect(depth() == before);
}

test "leaving the else of an if drops the entries too" {
    if (!builtin.have_error_return_tracing) return error.SkipZigTest;
    const before = depth();
    for (0..rt(usize, 3)) |_| {
        if (relay()) |_| {} else |_| continue;
    }
    try expect(depth() == before);
}

test "an error kept in a constant keeps its entries until the block ends" {
    if (!builtin.have_error_return_tracing) return error.SkipZigTest;
    const before = depth();
    {
        const kept = relay();
        try expect(depth() == before + 2);
        try expectError(error.Deep, kept);
    }
    try expect(depth() == before);
}

test "an error returned from a catch extends the trace" {
    if (!builtin.have_error_return_tracing) return error.SkipZigTest;
    const ops = struct {
        noinline fn translate() error{Other}!void {
            relay() catch return error.Other;
        }
    };
    const before = depth();
    ops.translate() catch return expect(depth() == before + 3);
    return error.TestExpectedError;
}

test "@returnAddress differs between call sites" {
    if (support.is_gpu or builtin.target.cpu.arch.isWasm()) return error.SkipZigTest;
    try expect(callSite() != callSite());
}

test "@returnAddress in an inline function is that of its caller" {
    if (support.is_gpu or builtin.target.cpu.arch.isWasm()) return error.SkipZigTest;
    try expect(inlineCallSite() == @returnAddress());
}

test "@frameAddress is constant within a call" {
    if (support.is_gpu) return error.SkipZigTest;
    const frame = @frameAddress();
    try expect(frame != 0 and frame == @frameAddress());
}
